package git

import (
	"context"
	"slices"
	"strings"
	"unicode"
)

// Settings is git's configuration. Keys are in lower case, but for their middle part.
type Settings map[string][]string

// Get is the value that counts, the last.
func (s Settings) Get(key string) string {
	if values := s[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Is reads a truth value, which a key that is not set leaves at its default.
func (s Settings) Is(key string, byDefault bool) bool {
	if len(s[key]) == 0 {
		return byDefault
	}
	return !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(s.Get(key)))
}

// SettingKey spells a key as Settings has it.
func SettingKey(key string) string {
	first, last := max(strings.IndexByte(key, '.'), 0), max(strings.LastIndexByte(key, '.'), 0)
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

// Settings reads the system's, the user's and the repository's configuration.
func (c Checkout) Settings(ctx context.Context) (Settings, error) {
	records, err := c.records(ctx, "config", "-z", "--list")
	settings := Settings{}
	for _, record := range records {
		key, value, _ := strings.Cut(record, "\n")
		settings[key] = append(settings[key], value)
	}
	return settings, err
}

// MayForcePushes reports whether the repository's own settings could make a plain push a forced one. It starts no process.
func (c Checkout) MayForcePushes() bool {
	words := strings.FieldsFunc(strings.ToLower(readSmall(c.CommonDir, "config")), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc([]string{"push", "mirror", "include", "includeif"}, func(key string) bool { return slices.Contains(words, key) })
}
