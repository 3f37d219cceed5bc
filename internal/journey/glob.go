package journey

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob is a pattern in picomatch's syntax, dotfiles included. Brackets and parentheses also match
// themselves, as the folders of file-based routes hold them.
type Glob string

var globGroup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[@?+*!]?\([^()]*\)`) })

// Match reports whether the whole path fits.
func (g Glob) Match(path string) bool {
	pattern := strings.TrimPrefix(string(g), "./")
	if rest, negated := strings.CutPrefix(pattern, "!"); negated && !strings.HasPrefix(rest, "(") {
		return !Glob(rest).Match(path)
	}
	matches := func(pattern string) bool {
		literal := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(pattern)
		return doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(literal, path)
	}
	if strings.Contains(pattern, "!(") {
		return matches(expandGroups(pattern)) && !matches(expandGroups(strings.ReplaceAll(pattern, "!(", "@(")))
	}
	return matches(expandGroups(pattern))
}

func (g Glob) valid() bool { return doublestar.ValidatePattern(expandGroups(string(g))) }

// expandGroups rewrites extended globs as braces. A repeated group matches up to three times.
func expandGroups(pattern string) string {
	return globGroup().ReplaceAllStringFunc(pattern, func(group string) string {
		kind, inner, _ := strings.Cut(strings.TrimSuffix(group, ")"), "(")
		choices := strings.ReplaceAll(inner, "|", ",")
		one, optional := "{"+choices+"}", "{"+choices+",}"
		return map[string]string{
			"": "{" + choices + "," + group + "}", "@": one, "?": optional, "!": "*",
			"+": one + optional + optional, "*": optional + optional + optional,
		}[kind]
	})
}

// MatchAny reports whether one of the globs fits the path.
func MatchAny(globs []Glob, path string) bool {
	return slices.ContainsFunc(globs, func(g Glob) bool { return g.Match(path) })
}
