package glob

import (
	"regexp"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// Picomatch is a pattern in that library's syntax, dotfiles included. Brackets and parentheses also match
// themselves, as the folders of file-based routes hold them.
type Picomatch string

var extendedGroup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[@?+*!]?\([^()]*\)`) })

// Match reports whether the whole path fits.
func (p Picomatch) Match(path string) bool {
	pattern := strings.TrimPrefix(string(p), "./")
	if rest, negated := strings.CutPrefix(pattern, "!"); negated && !strings.HasPrefix(rest, "(") {
		return !Picomatch(rest).Match(path)
	}
	matches := func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, path) || MatchBracketed(pattern, path)
	}
	if strings.Contains(pattern, "!(") {
		return matches(expandGroups(pattern)) && !matches(expandGroups(strings.ReplaceAll(pattern, "!(", "@(")))
	}
	return matches(expandGroups(pattern))
}

// Valid is false for a malformed pattern, which matches nothing.
func (p Picomatch) Valid() bool { return doublestar.ValidatePattern(expandGroups(string(p))) }

// MatchBracketed matches a whole path to a pattern whose square brackets stand for themselves.
func MatchBracketed(pattern, path string) bool {
	return doublestar.MatchUnvalidated(strings.ReplaceAll(strings.ReplaceAll(pattern, "[", `\[`), "]", `\]`), path)
}

// expandGroups rewrites extended globs as braces. A repeated group matches up to three times.
func expandGroups(pattern string) string {
	return extendedGroup().ReplaceAllStringFunc(pattern, func(group string) string {
		kind, inner, _ := strings.Cut(strings.TrimSuffix(group, ")"), "(")
		choices := strings.ReplaceAll(inner, "|", ",")
		one, optional := "{"+choices+"}", "{"+choices+",}"
		return map[string]string{
			"": "{" + choices + "," + group + "}", "@": one, "?": optional, "!": "*",
			"+": one + optional + optional, "*": optional + optional + optional,
		}[kind]
	})
}
