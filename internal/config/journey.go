package config

import (
	"errors"

	"github.com/blastradius/blastradius/internal/journey"
)

// Journey is the user's own choices for browser tests, which win over a repository's.
type Journey struct {
	// Browser is the path of Chrome or Chromium; empty to look for one.
	Browser string      `json:"browser"`
	LLM     journey.LLM `json:"llm"`
}

func (j Journey) validate() error {
	if j.LLM.APIKeyEnv != "" && j.LLM.Provider == "" {
		return errors.New("journey.llm.api_key_env needs journey.llm.provider, or each repository would choose where that key goes")
	}
	return j.LLM.Validate()
}
