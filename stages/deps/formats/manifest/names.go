package manifest

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

// NameBytes are the characters of a name in HCL, Python packaging and CI expressions.
const NameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

// LeadingName is the identifier that a text starts with.
func LeadingName(text string) string { return text[:len(text)-len(strings.TrimLeft(text, NameBytes))] }

// IsIdentifierRune accepts ASCII letters, digits and the underscore.
func IsIdentifierRune(r rune) bool {
	return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// IsNamedGitLabCI reports whether a path is one at which GitLab pipelines are usually kept.
func IsNamedGitLabCI(file string) bool {
	return strings.Contains(file, "gitlab-ci") || strings.Contains("/"+file, "/.gitlab/") && !strings.Contains(file, ".gitlab/agents/")
}

// IsNamedHelmValues reports whether a path is one at which a chart's values are usually kept.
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
