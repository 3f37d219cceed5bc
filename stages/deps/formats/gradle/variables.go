package gradle

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// maxValue stops variables that double each other.
const maxValue = 512

// variables holds the strings that scripts assign. One that cannot be known has a "$" in it.
type variables map[string]string

func isText(lexeme script.Lexeme) bool {
	return lexeme.Kind == script.String || lexeme.Kind == script.Template
}

// evaluate gives the value of strings and variables joined by "+". It keeps the place of one that is a single string.
func (v variables) evaluate(code script.Code) tree.Token {
	if len(code) == 1 && isText(code[0]) {
		value := code[0].Token
		value.Text = v.expand(value.Text)
		return value
	}
	var joined, term strings.Builder
	for i, lexeme := range code {
		switch {
		case lexeme.Is("+", "\n"):
		case isText(lexeme) && term.Len() == 0:
			joined.WriteString(v.expand(lexeme.Text))
		case isText(lexeme):
			term.WriteString(`"` + lexeme.Text + `"`)
		default:
			term.WriteString(lexeme.Text)
		}
		if term.Len() > 0 && (i == len(code)-1 || lexeme.Is("+")) {
			joined.WriteString(v.lookUp(term.String()))
			term.Reset()
		}
	}
	return tree.Token{Text: bounded(joined.String()), Line: code.At(0).Line}
}

func bounded(value string) string {
	if len(value) > maxValue {
		return dep.UnknownVersion
	}
	return value
}

// lookUp reads a name, or one of the usual ways to ask for a property by its name.
func (v variables) lookUp(expression string) string {
	name := expression
	for _, quote := range []string{`"`, "'"} {
		name = strings.ReplaceAll(strings.ReplaceAll(name, "["+quote, "."), quote+"]", "")
	}
	name = withoutOwner(name)
	for _, getter := range []string{"property(", "findProperty(", "get("} {
		if argument, ok := strings.CutPrefix(name, getter); ok {
			name = strings.Trim(argument, `"')`)
		}
	}
	if value, known := v[name]; known {
		return value
	}
	return dep.UnknownVersion
}

// withoutOwner drops the ways to say that a property is the project's.
func withoutOwner(name string) string {
	for _, owner := range []string{"rootProject.", "project.", "ext.", "extra.", "properties."} {
		name = strings.TrimPrefix(name, owner)
	}
	return name
}

// expand replaces $name, $name.part and ${expression}.
func (v variables) expand(text string) string {
	var expanded strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		expanded.WriteString(before)
		if !found || expanded.Len() > maxValue {
			return bounded(expanded.String())
		}
		var expression string
		if inside, isBraced := strings.CutPrefix(rest, "{"); isBraced {
			expression, text, _ = strings.Cut(inside, "}")
		} else {
			expression = v.leadingVariable(rest)
			text = rest[len(expression):]
		}
		expanded.WriteString(v.lookUp(strings.TrimSpace(expression)))
	}
}

// leadingVariable takes dots as Groovy does, unless the first name alone is a string, as in Kotlin's "$version.Final".
func (v variables) leadingVariable(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == '.' || manifest.IsIdentifierRune(r) })
	dotted := text[:len(text)-len(rest)]
	first, _, _ := strings.Cut(dotted, ".")
	if _, isString := v[first]; isString && v[dotted] == "" {
		return first
	}
	return dotted
}
