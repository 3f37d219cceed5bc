package journey

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// The providers.
const (
	Anthropic = "anthropic"
	OpenAI    = "openai"
	Ollama    = "ollama"
)

// Endpoint is a model that can be asked. Key is empty for one that needs none.
type Endpoint struct {
	LLM
	Key string
}

func providerDefaults() map[string]LLM {
	return map[string]LLM{
		Anthropic: {Anthropic, "claude-haiku-4-5", "ANTHROPIC_API_KEY", "https://api.anthropic.com/v1"},
		OpenAI:    {OpenAI, "gpt-4o-mini", "OPENAI_API_KEY", "https://api.openai.com/v1"},
		Ollama:    {Ollama, "qwen2.5", "", "http://localhost:11434/v1"},
	}
}

// Over fills the empty fields from other settings. A model's name and key mean nothing to another provider.
func (l LLM) Over(other LLM) LLM {
	if l.Provider != "" && other.Provider != "" && l.Provider != other.Provider {
		other.Model, other.APIKeyEnv = "", ""
	}
	return LLM{cmp.Or(l.Provider, other.Provider), cmp.Or(l.Model, other.Model), cmp.Or(l.APIKeyEnv, other.APIKeyEnv), cmp.Or(l.BaseURL, other.BaseURL)}
}

// Validate names a provider or an address that cannot be.
func (l LLM) Validate() error {
	if _, known := providerDefaults()[l.Provider]; !known && l.Provider != "" {
		return fmt.Errorf("the model provider is %q: use anthropic, openai or ollama", l.Provider)
	} else if l.BaseURL != "" && OriginOf(l.BaseURL) == "" {
		return errors.New("the model's base_url must be an http or https URL")
	} else if strings.Trim(strings.ToUpper(l.APIKeyEnv), "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return errors.New("api_key_env must be the name of an environment variable, and not the key itself")
	}
	return nil
}

// KeyVariables names the variables that may hold a model's key, which no step or header may use.
func KeyVariables(settings ...LLM) []string {
	names := []string{providerDefaults()[Anthropic].APIKeyEnv, providerDefaults()[OpenAI].APIKeyEnv}
	for _, l := range settings {
		if l.APIKeyEnv != "" {
			names = append(names, l.APIKeyEnv)
		}
	}
	return names
}

// ChooseEndpoint puts the user's own choices over a repository's, which cannot send a key or a page to a new host.
// With no key it returns an Unavailable.
func ChooseEndpoint(own, repository LLM, getenv func(string) string) (Endpoint, error) {
	chosen := own.Over(repository)
	if err := chosen.Validate(); err != nil {
		return Endpoint{}, err
	}
	defaults := providerDefaults()[cmp.Or(chosen.Provider, Anthropic)]
	e := Endpoint{LLM: chosen.Over(defaults)}
	if e.Provider == Ollama {
		e.APIKeyEnv = own.APIKeyEnv
	}
	e.Key = strings.TrimSpace(getenv(e.APIKeyEnv))
	switch trusted := own.BaseURL != "" || isLoopback(e.BaseURL); {
	case !trusted && !e.IsProviders():
		refusal := fmt.Sprintf("the repository's config sends model traffic to %s, which is neither the provider's own host nor loopback: "+
			"to allow it, give that URL in BLASTRADIUS_LLM_BASE_URL, --llm-base-url or journey.llm.base_url of your own config.json", OriginOf(e.BaseURL))
		if e.Key == "" && e.Provider != Ollama {
			return e, Unavailable(e.APIKeyEnv + " is not set, and " + refusal)
		}
		return e, errors.New(refusal)
	case e.Key == "" && e.Provider != Ollama:
		return e, Unavailable("no model is configured: set " + e.APIKeyEnv + ", or choose another provider")
	case !trusted && (own.APIKeyEnv == "" || own.Provider == "") && e.APIKeyEnv != defaults.APIKeyEnv && slices.Contains(KeyVariables(), e.APIKeyEnv):
		return e, fmt.Errorf("the repository's config sends %s to %s, whose key it is not: "+
			"to allow it, set BLASTRADIUS_LLM_API_KEY_ENV=%[1]s and BLASTRADIUS_LLM_PROVIDER=%[3]s", e.APIKeyEnv, OriginOf(e.BaseURL), e.Provider)
	}
	return e, nil
}

// IsProviders reports whether the endpoint is the provider's own.
func (e Endpoint) IsProviders() bool {
	return OriginOf(e.BaseURL) == OriginOf(providerDefaults()[e.Provider].BaseURL)
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, err := netip.ParseAddr(parsed.Hostname())
	return strings.EqualFold(parsed.Hostname(), "localhost") || err == nil && ip.IsLoopback()
}
