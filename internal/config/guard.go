package config

type Guard struct{}

func defaultGuard() Guard { return Guard{} }

func (Guard) validate() error { return nil }
