// Package syntax reads data that is declared in a script, such as a route table.
// It stands apart from package source because it links esbuild, which hooks may not.
package syntax

import (
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/blastradius/blastradius/internal/text"
)

// Token is a word, a string, a punctuation mark, or a pair of brackets with all that is between them.
type Token struct {
	// Text is the token as written. For a pair of brackets it is the opening one.
	Text string
	// Items are the comma-separated parts between a pair of brackets.
	Items [][]Token
}

// Literal gives the content of a string that has no placeholder.
func (t Token) Literal() (string, bool) {
	if len(t.Text) < 2 || !strings.ContainsAny(t.Text[:1], "\"'`") || strings.Contains(t.Text, "${") {
		return "", false
	}
	return t.Text[1 : len(t.Text)-1], true
}

// JSXCall is the function that stands for a JSX element in Statements: <A b="c">d</A> is JSXCall(A, {b: "c"}, "d").
const JSXCall = "jsxElement"

var token = text.LazyRegexp(`(?s:/\*.*?\*/)|//.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`(?:\\\\.|[^`\\\\])*`" + `|[\w$]+|\\.|\S`)

// Statements gives the top-level statements of a script, without types, comments or JSX. It is for reading data that is
// declared in code, such as a route table. It is false for a script that does not parse.
func Statements(file, script string) ([][]Token, bool) {
	result := api.Transform(script, api.TransformOptions{
		Loader: loaderOf(file), JSXFactory: JSXCall, TsconfigRaw: keepImports, Charset: api.CharsetUTF8, LogLevel: api.LogLevelSilent,
	})
	if len(result.Errors) > 0 {
		return nil, false
	}
	code := string(result.Code)
	// The first of the open brackets stands for the file, and its items are the statements.
	open := []Token{{}}
	for _, at := range token().FindAllStringIndex(code, -1) {
		word := code[at[0]:at[1]]
		inner := &open[len(open)-1]
		// esbuild starts each top-level statement, and nothing else outside brackets, in the first column.
		if len(open) == 1 && (at[0] == 0 || code[at[0]-1] == '\n') {
			inner.Items = append(inner.Items, nil)
		}
		switch {
		case strings.HasPrefix(word, "//") || strings.HasPrefix(word, "/*"):
		case word == "(" || word == "[" || word == "{":
			open = append(open, Token{Text: word})
		case len(open) > 1 && (word == ")" || word == "]" || word == "}"):
			open = open[:len(open)-1]
			open[len(open)-1].add(*inner)
		case len(open) > 1 && word == ",":
			inner.Items = append(inner.Items, nil)
		default:
			inner.add(Token{Text: word})
		}
	}
	return open[0].Items, len(open) == 1
}

// add appends a token to the last item.
func (t *Token) add(child Token) {
	if len(t.Items) == 0 {
		t.Items = append(t.Items, nil)
	}
	last := len(t.Items) - 1
	t.Items[last] = append(t.Items[last], child)
}

// Property gives the value of a key in an object literal, and whether the key is there. A shorthand's value is its key.
func (t Token) Property(key string) ([]Token, bool) {
	for _, item := range t.Items {
		if t.Text != "{" || len(item) == 0 {
			continue
		}
		if item[0].Text == "async" && len(item) > 1 {
			item = item[1:]
		}
		if strings.Trim(item[0].Text, `"`) != key {
			continue
		}
		if len(item) > 1 && item[1].Text == ":" {
			return item[2:], true
		}
		return item, true
	}
	return nil, false
}

// keepImports stops TypeScript from dropping the imports that only markup or types use.
const keepImports = `{"compilerOptions":{"verbatimModuleSyntax":true,"experimentalDecorators":true}}`

func loaderOf(file string) api.Loader {
	switch path.Ext(file) {
	case ".js", ".jsx", ".mjs", ".cjs":
		return api.LoaderJSX
	case ".tsx":
		return api.LoaderTSX
	default:
		return api.LoaderTS
	}
}
