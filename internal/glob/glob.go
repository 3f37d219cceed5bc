// Package glob matches the patterns that settings hold.
package glob

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Set is a list of patterns, of which any one may match.
type Set []string

// Validate names the first pattern that is malformed.
func (s Set) Validate() error {
	for _, pattern := range s {
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a valid glob", pattern)
		}
	}
	return nil
}

// MatchName matches any of a thing's names, in any case. A final * also takes in further segments.
func (s Set) MatchName(names ...string) bool {
	return slices.ContainsFunc(s, func(pattern string) bool {
		pattern = strings.ToLower(pattern)
		return slices.ContainsFunc(names, func(name string) bool {
			name = strings.ToLower(name)
			return doublestar.MatchUnvalidated(pattern, name) || strings.HasSuffix(pattern, "*") && doublestar.MatchUnvalidated(pattern+"/**", name)
		})
	})
}

// MatchPath matches a file or any folder above it. A pattern with no inner slash matches at any depth.
func (s Set) MatchPath(path string) bool {
	return slices.ContainsFunc(s, func(pattern string) bool {
		pattern = Rooted(pattern)
		return doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(pattern+"/**", path)
	})
}

// Rooted rewrites a pattern in .gitignore's style so that it matches whole paths.
func Rooted(pattern string) string {
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		return "**/" + pattern
	}
	return strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
}
