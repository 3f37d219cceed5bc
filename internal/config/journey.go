package config

import "github.com/blastradius/blastradius/internal/journey"

// Journey is the user's own choices for browser tests, which win over a repository's.
type Journey struct {
	// Browser is the path of Chrome or Chromium; empty to look for one.
	Browser string      `json:"browser"`
	LLM     journey.LLM `json:"llm"`
}

func defaultJourney() Journey { return Journey{} }

func (j Journey) validate() error { return j.LLM.Validate() }
