package journey

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Hidden stands for a password, or for a secret that has no variable.
const Hidden = "***"

const placeholderPattern = `\{\{\s*env\.([A-Za-z_]\w*)\s*\}\}`

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(placeholderPattern) })

// Variables lists the names in a text's {{env.NAME}} placeholders.
func Variables(text string) (names []string) {
	for _, match := range placeholder().FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

// Secrets is a run's one mask, and the variables behind its placeholders. The zero value has none.
type Secrets struct {
	mu      sync.Mutex
	values  map[string]string
	secrets []secret
	// pattern has a group for a placeholder's name, and then one for each secret; nil when out of date.
	pattern *regexp.Regexp
}

type secret struct{ value, mask string }

// Define gives a variable its value, which is masked as its placeholder from now on.
func (s *Secrets) Define(name, value string) {
	s.add(secret{value, "{{env." + name + "}}"})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values == nil {
		s.values = map[string]string{}
	}
	s.values[name] = value
}

// Hide masks a value that no step may type.
func (s *Secrets) Hide(value string) { s.add(secret{value, Hidden}) }

func (s *Secrets) add(added secret) {
	s.mu.Lock()
	defer s.mu.Unlock()
	added.value = strings.TrimSpace(added.value)
	if added.value != "" && !slices.ContainsFunc(s.secrets, func(known secret) bool { return known.value == added.value }) {
		s.secrets, s.pattern = append(s.secrets, added), nil
		slices.SortStableFunc(s.secrets, func(a, b secret) int { return cmp.Compare(len(b.value), len(a.value)) })
	}
}

// Unset names the first variable of a text that has no value.
func (s *Secrets) Unset(text string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range Variables(text) {
		if _, ok := s.values[name]; !ok {
			return fmt.Errorf("the environment variable %s is not set", name)
		}
	}
	return nil
}

// Expand fills in the placeholders, once: a value that looks like one stays as it is.
func (s *Secrets) Expand(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return placeholder().ReplaceAllStringFunc(text, func(match string) string { return cmp.Or(s.values[Variables(match)[0]], match) })
}

// Mask replaces every secret, in any case, and also when encoded for a URL, HTML, JSON or base64.
func (s *Secrets) Mask(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.secrets) == 0 {
		return text
	} else if s.pattern == nil {
		choices := []string{placeholderPattern}
		for _, known := range s.secrets {
			choices = append(choices, "((?i)"+spellings(known.value)+")")
		}
		s.pattern = regexp.MustCompile(strings.Join(choices, "|"))
	}
	var masked strings.Builder
	end := 0
	for _, match := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
		if group := slices.IndexFunc(match[4:], func(at int) bool { return at >= 0 }); group >= 0 {
			masked.WriteString(text[end:match[0]] + s.secrets[group/2].mask)
			end = match[1]
		}
	}
	return masked.String() + text[end:]
}

// spellings is a pattern for a value with any of its characters encoded. A very short one matches only as a word.
func spellings(value string) string {
	const short = 4
	var pattern strings.Builder
	for _, r := range strings.Join(strings.Fields(value), " ") {
		pattern.WriteString(runeSpellings(r))
	}
	if len(value) < short && strings.Trim(strings.ToLower(value), "abcdefghijklmnopqrstuvwxyz0123456789") == "" {
		return `\b` + pattern.String() + `\b`
	}
	return pattern.String() + "|" + regexp.QuoteMeta(base64.StdEncoding.EncodeToString([]byte(value)))
}

func runeSpellings(r rune) string {
	switch {
	case r == ' ':
		return `(?:\s|\+|%2B|%(?:25)?20|%0A|\\n)+`
	case r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		return string(r)
	}
	var percent strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&percent, "%%(?:25)?%02X", b)
	}
	return fmt.Sprintf(`(?:%s|%s|\\u%04x|\\?%s)`, percent.String(), regexp.QuoteMeta(html.EscapeString(string(r))), r, regexp.QuoteMeta(string(r)))
}
