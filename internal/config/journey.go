package config

type Journey struct{}

func defaultJourney() Journey { return Journey{} }

func (Journey) validate() error { return nil }
