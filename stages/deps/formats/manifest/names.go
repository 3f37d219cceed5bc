package manifest

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

const NameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

// LeadingName is the identifier that a text starts with.
func LeadingName(text string) string { return text[:len(text)-len(strings.TrimLeft(text, NameBytes))] }

func IsIdentifierRune(r rune) bool {
	return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

func IsNamedGitLabCI(file string) bool {
	return strings.Contains(file, "gitlab-ci") || strings.Contains("/"+file, "/.gitlab/") && !strings.Contains(file, ".gitlab/agents/")
}

func IsNamedHelmValues(file string) bool {
	return strings.Contains(path.Base(file), "values") || path.Base(path.Dir(file)) == "values"
}

// WrittenName is the token if it spells out the name, perhaps as part of an address. Otherwise the name is computed, and only the line is kept.
func WrittenName(token tree.Token, name string) tree.Token {
	if !strings.Contains(token.Text, name) {
		return tree.Token{Line: token.Line}
	}
	return token
}
