package extract

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

// A variable with no value expands to its name between these marks, so that what is built from it can name the cause.
const (
	unsetOpen  = "«"
	unsetClose = "»"
)

// maxExpansion is far above any image's length, and stops variables that double each other.
const maxExpansion = 2048

// neededVariable matches $NAME, ${NAME} and ${NAME?message}: the uses that bring no default.
var neededVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$(\w+)|\$\{(\w+)(?::?\?[^}]*)?\}`)
})

// trimmedVariable matches the start of ${NAME%suffix} and its like.
var trimmedVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)[#%/]`) })

// variables expands the shell's forms, which Dockerfiles, Compose and GitLab share.
type variables struct {
	// pending values are expanded on first use, so that they may refer to each other in any order.
	pending, values map[string]string
}

func newVariables(pending map[string]string) variables {
	return variables{pending: pending, values: map[string]string{}}
}

// Get implements shell.EnvGetter. While a value is being expanded its own name is unset, which ends cycles.
func (v variables) Get(name string) (string, bool) {
	if raw, ok := v.pending[name]; ok {
		delete(v.pending, name)
		v.values[name] = v.expand(raw)
	}
	value, ok := v.values[name]
	return value, ok
}

// Keys implements shell.EnvGetter.
func (v variables) Keys() []string { return slices.Collect(maps.Keys(v.values)) }

func (v variables) expand(word string) string {
	if !strings.ContainsAny(word, `$"'`) || strings.Contains(word, "{{") {
		return word
	}
	for _, use := range trimmedVariable().FindAllStringSubmatch(word, -1) {
		if value, ok := v.Get(use[1]); !ok || strings.Contains(value, unsetOpen) {
			return unset(use[1])
		}
	}
	marked := neededVariable().ReplaceAllString(word, "$${${1}${2}-"+unset("${1}${2}")+"}")
	if len(marked) <= maxExpansion {
		if expanded, _, err := shell.NewLex('\\').ProcessWord(marked, v); err == nil && len(expanded) <= maxExpansion {
			return expanded
		}
	}
	return unset("an expression")
}

func unset(name string) string { return unsetOpen + name + unsetClose }

// unsetVariable names the first variable that an expanded text lacked.
func unsetVariable(text string) (string, bool) {
	_, rest, _ := strings.Cut(text, unsetOpen)
	name, _, found := strings.Cut(rest, unsetClose)
	return name, found
}

// replaceBetween replaces each expression, with its delimiters, by its value.
func replaceBetween(text, opener, closer string, value func(expression string) string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, opener)
		expression, after, found := strings.Cut(rest, closer)
		if !found {
			return out.String() + text
		}
		out.WriteString(before + value(strings.TrimSpace(expression)))
		text = after
	}
}
