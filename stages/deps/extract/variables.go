package extract

import (
	"cmp"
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

// maxVariables bounds a chain of variables, each of which takes stack.
const maxVariables = 10_000

// neededVariable matches $NAME, ${NAME} and ${NAME?message}: the uses that bring no default.
var neededVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$(\w+)|\$\{(\w+)(?::?\?[^}]*)?\}`)
})

// trimmedVariable matches the start of ${NAME%suffix} and its like.
var trimmedVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)[#%/]`) })

// variables expands the shell's forms, which Dockerfiles, Compose and GitLab share.
type variables struct {
	// written gives a value as the file has it. It is expanded on first use, so that values may refer to each other in any order.
	written func(name string) (string, bool)
	values  map[string]string
	asked   map[string]bool
}

func newVariables(written func(name string) (string, bool)) variables {
	return variables{written: written, values: map[string]string{}, asked: map[string]bool{}}
}

// Get implements shell.EnvGetter. While a value is being expanded its own name is unset, which ends cycles.
func (v variables) Get(name string) (string, bool) {
	if v.written != nil && !v.asked[name] {
		v.asked[name] = true
		if len(v.asked) > maxVariables {
			v.values[name] = unset(name)
		} else if raw, ok := v.written(name); ok {
			v.values[name] = v.expand(raw)
		}
	}
	value, ok := v.values[name]
	return value, ok
}

// Keys implements shell.EnvGetter.
func (v variables) Keys() []string { return slices.Collect(maps.Keys(v.values)) }

// expandImage never gives an empty text, which would pass for no image at all.
func (v variables) expandImage(word string) string {
	return cmp.Or(v.expand(word), unset("a variable"))
}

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
