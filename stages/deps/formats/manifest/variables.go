package manifest

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/moby/buildkit/frontend/dockerfile/shell"

	"github.com/blastradius/blastradius/internal/yamldoc"
)

// A variable with no value expands to its name between these marks, so that what is built from it can name the cause.
const (
	UnsetOpen  = "«"
	UnsetClose = "»"
)

// MaxExpansion is far above any image's length, and stops variables that double each other.
const MaxExpansion = 2048

// maxVariables bounds a chain of variables, each of which takes stack.
const maxVariables = 10_000

// neededVariable matches $NAME, ${NAME} and ${NAME?message}: the uses that bring no default.
var neededVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$(\w+)|\$\{(\w+)(?::?\?[^}]*)?\}`)
})

// trimmedVariable matches the start of ${NAME%suffix} and its like.
var trimmedVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)[#%/]`) })

// Variables expands the shell's forms, which Dockerfiles, Compose and GitLab share.
type Variables struct {
	// written gives a value as the file has it. It is expanded on first use, so that values may refer to each other in any order.
	written func(name string) (string, bool)
	// Values are those that have been expanded or set so far.
	Values map[string]string
	asked  map[string]bool
}

// NewVariables takes a function that gives a variable's value as it is written. It may be nil.
func NewVariables(written func(name string) (string, bool)) Variables {
	return Variables{written: written, Values: map[string]string{}, asked: map[string]bool{}}
}

// Get implements shell.EnvGetter. While a value is being expanded its own name is unset, which ends cycles.
func (v Variables) Get(name string) (string, bool) {
	if v.written != nil && !v.asked[name] {
		v.asked[name] = true
		if len(v.asked) > maxVariables {
			v.Values[name] = Unset(name)
		} else if raw, ok := v.written(name); ok {
			v.Values[name] = v.Expand(raw)
		}
	}
	value, ok := v.Values[name]
	return value, ok
}

// Keys implements shell.EnvGetter.
func (v Variables) Keys() []string { return slices.Collect(maps.Keys(v.Values)) }

// ExpandImage never gives an empty text, which would pass for no image at all.
func (v Variables) ExpandImage(word string) string {
	return cmp.Or(v.Expand(word), Unset("a variable"))
}

// Expand replaces the variables in a word, and marks those without a value with Unset.
func (v Variables) Expand(word string) string {
	if !strings.ContainsAny(word, `$"'`) || strings.Contains(word, "{{") {
		return word
	}
	for _, use := range trimmedVariable().FindAllStringSubmatch(word, -1) {
		if value, ok := v.Get(use[1]); !ok || strings.Contains(value, UnsetOpen) {
			return Unset(use[1])
		}
	}
	marked := neededVariable().ReplaceAllString(word, "$${${1}${2}-"+Unset("${1}${2}")+"}")
	if len(marked) <= MaxExpansion {
		if expanded, _, err := shell.NewLex('\\').ProcessWord(marked, v); err == nil && len(expanded) <= MaxExpansion {
			return expanded
		}
	}
	return Unset("an expression")
}

// Unset is the text that stands for a variable without a value.
func Unset(name string) string { return UnsetOpen + name + UnsetClose }

// UnsetVariable names the first variable that an expanded text lacked.
func UnsetVariable(text string) (string, bool) {
	_, rest, _ := strings.Cut(text, UnsetOpen)
	name, _, found := strings.Cut(rest, UnsetClose)
	return name, found
}

// ReplaceBetween replaces each expression, with its delimiters, by its value.
func ReplaceBetween(text, opener, closer string, value func(expression string) string) string {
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

// IsTemplated reports whether a value holds something that another tool fills in.
func IsTemplated(text string) bool {
	return strings.ContainsAny(text, "${"+UnsetOpen) || strings.Contains(text, yamldoc.Masked)
}

// IsVersionWord reports whether a text could be a version or a release's code name, and is no path or secret.
func IsVersionWord(text string) bool {
	const longest = 24
	isOther := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".+_-*", r)
	}
	return text != "" && len(text) <= longest && !strings.ContainsFunc(text, isOther)
}
