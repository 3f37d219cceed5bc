package config

type Watch struct{}

func defaultWatch() Watch { return Watch{} }

func (Watch) validate() error { return nil }
