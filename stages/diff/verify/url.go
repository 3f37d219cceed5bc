package verify

import (
	"net/url"
	"strings"
)

type urlCheck struct {
	// how is "contain", "include", "start" or "end", and empty for the whole address.
	wanted, how string
	negated     bool
}

func (c urlCheck) denies() bool { return c.negated }

func (c urlCheck) on(v view) error {
	actual, wanted := v.URL, c.wanted
	if !strings.Contains(wanted, "://") {
		actual = v.site.Relative(actual)
	}
	actual, wanted = unescaped(actual), unescaped(wanted)
	// The query and the fragment count only when the step gives them.
	bare := actual
	for _, mark := range []string{"#", "?"} {
		if !strings.Contains(wanted, mark) && (mark == "#" || !strings.Contains(wanted, "#")) {
			bare, _, _ = strings.Cut(bare, mark)
		}
	}
	bare, trimmed := strings.TrimSuffix(bare, "/"), strings.TrimSuffix(wanted, "/")
	holds := map[string]bool{
		"": bare == trimmed, "contain": strings.Contains(actual, wanted), "include": strings.Contains(actual, wanted),
		"start": strings.HasPrefix(actual, wanted), "end": strings.HasSuffix(actual, wanted) || trimmed != "" && strings.HasSuffix(bare, trimmed),
	}[c.how]
	if holds == c.negated {
		return wrong("the URL is " + v.site.Relative(v.URL))
	}
	return nil
}

func unescaped(address string) string {
	if plain, err := url.QueryUnescape(address); err == nil {
		return plain
	}
	return address
}

func urlClaim(s sentence, found map[string]string, negated bool) check {
	how, _, _ := strings.Cut(strings.ToLower(found["how"]), " ")
	wanted := s.phrase(found["value"])
	if wanted.text == "" || how == "" && !wanted.quoted && !strings.Contains(wanted.text, "/") {
		return nil
	}
	return urlCheck{wanted.text, strings.TrimSuffix(how, "s"), negated}
}
