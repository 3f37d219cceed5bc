package journey

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"
)

func TestMaskKnowsEachSpelling(t *testing.T) {
	const value = `p@ss w/"rd<é&`
	var secrets Secrets
	secrets.Define("PASSWORD", value)
	quoted, _ := json.Marshal(value)
	for _, spelling := range []string{
		value, strings.ToUpper(value), url.QueryEscape(value), url.PathEscape(value), url.QueryEscape(url.QueryEscape(value)),
		html.EscapeString(value), strings.Trim(string(quoted), `"`), base64.StdEncoding.EncodeToString([]byte(value)),
	} {
		if got := secrets.Mask("a " + spelling + " z"); got != "a {{env.PASSWORD}} z" {
			t.Errorf("%s: %s", spelling, got)
		}
	}
}

func TestMaskAndExpandAreStable(t *testing.T) {
	var secrets Secrets
	secrets.Define("SHORT", "env")
	secrets.Define("LONG", "env-and-more")
	secrets.Define("TRICK", "{{env.LONG}}")
	secrets.Hide("token\xff1")
	const want = "{{env.LONG}} {{env.SHORT}} envelope ***"
	if got := secrets.Mask(secrets.Mask("env-and-more env envelope token\xff1")); got != want {
		t.Errorf("masked twice: %s", got)
	}
	if got := secrets.Expand("{{ env.TRICK }}/{{env.short}}"); got != "{{env.LONG}}/{{env.short}}" || secrets.Unset("{{env.short}}") == nil {
		t.Errorf("expanded: %s", got)
	}
}

func TestOrigins(t *testing.T) {
	site, _ := NewSite("http://localhost:3000/app/", []string{"https://SSO.example.test:443/login"})
	for address, want := range map[string]string{
		"/cart": "http://localhost:3000/cart", "cart": "http://localhost:3000/app/cart", "{{origin.1}}/a": "https://sso.example.test/a",
		"//other.example.test/": "", "http://localhost:30001/": "", "http://sso.example.test/": "", "http://localhost:3000@other.example.test/": "",
		`http://other.example.test\@localhost:3000/`: "", "file:///notes.txt": "", "data:text/html,a": "", "javascript:1": "",
	} {
		if got, err := site.Resolve(address); got != want || (err == nil) == (want == "") {
			t.Errorf("%s: %q, %v", address, got, err)
		}
	}
}

func TestARepositoryCannotRedirectAKey(t *testing.T) {
	const gateway = "https://gateway.example.test/v1"
	keys := map[string]string{"ANTHROPIC_API_KEY": "a", "OPENAI_API_KEY": "o", "WORK_KEY": "w"}
	for name, c := range map[string]struct {
		own, repository LLM
		want            string
	}{
		"defaults":              {want: "a to https://api.anthropic.com/v1"},
		"another provider":      {repository: LLM{Provider: OpenAI, APIKeyEnv: "WORK_KEY"}, want: "w to https://api.openai.com/v1"},
		"loopback":              {repository: LLM{BaseURL: "http://127.0.0.1:9/v1"}, want: "a to http://127.0.0.1:9/v1"},
		"the user's gateway":    {LLM{BaseURL: gateway}, LLM{BaseURL: "https://other.example.test"}, "a to " + gateway},
		"a new host":            {repository: LLM{BaseURL: gateway}, want: "to allow it, give that URL in BLASTRADIUS_LLM_BASE_URL"},
		"a look-alike":          {repository: LLM{BaseURL: "https://api.anthropic.com@localhost.example.test"}, want: "to allow it"},
		"no encryption":         {repository: LLM{BaseURL: "http://api.anthropic.com/v1"}, want: "to allow it"},
		"pages, with no key":    {repository: LLM{Provider: Ollama, BaseURL: gateway}, want: "to allow it"},
		"the other's key":       {repository: LLM{Provider: OpenAI, APIKeyEnv: "ANTHROPIC_API_KEY"}, want: "whose key it is not"},
		"the user's named key":  {LLM{APIKeyEnv: "ANTHROPIC_API_KEY"}, LLM{Provider: OpenAI}, "whose key it is not"},
		"both chosen by a user": {LLM{Provider: OpenAI, APIKeyEnv: "ANTHROPIC_API_KEY"}, LLM{}, "a to https://api.openai.com/v1"},
		"a key for Ollama":      {repository: LLM{Provider: Ollama, APIKeyEnv: "WORK_KEY"}, want: "none to http://localhost:11434/v1"},
		"no key":                {repository: LLM{APIKeyEnv: "UNSET"}, want: "no model is configured: set UNSET"},
		"a pasted key":          {repository: LLM{APIKeyEnv: "sk-123"}, want: "not the key itself"},
	} {
		endpoint, err := ChooseEndpoint(c.own, c.repository, func(name string) string { return keys[name] })
		got := cmp.Or(endpoint.Key, "none") + " to " + endpoint.BaseURL
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %s; want %s", name, got, c.want)
		}
	}
}
