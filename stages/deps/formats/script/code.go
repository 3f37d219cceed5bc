package script

import (
	"errors"
	"fmt"
	"slices"
)

// At gives one lexeme.
func (c Code) At(i int) Lexeme {
	if i < 0 || i >= len(c) {
		return Lexeme{}
	}
	return c[i]
}

// From is the code after the first i lexemes.
func (c Code) From(i int) Code { return c[min(i, len(c)):] }

// Is reports whether a lexeme is one of these words or marks.
func (l Lexeme) Is(texts ...string) bool {
	return (l.Kind == Word || l.Kind == Mark) && slices.Contains(texts, l.Text)
}

// StartsWith reports whether the code starts with these words and marks.
func (c Code) StartsWith(texts ...string) bool {
	for i, text := range texts {
		if !c.At(i).Is(text) {
			return false
		}
	}
	return true
}

// Nesting is 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func (l Lexeme) Nesting() int {
	switch {
	case l.Is("(", "[", "{"):
		return 1
	case l.Is(")", "]", "}"):
		return -1
	default:
		return 0
	}
}

// Inside is what stands between the bracket that the code starts with and its partner.
// It looks no further than a declaration can be long, so that unclosed brackets cost little.
func (c Code) Inside() (inside Code, isClosed bool) {
	const longest = 5000
	depth := 0
	for i, lexeme := range c[:min(len(c), longest)] {
		depth += lexeme.Nesting()
		if depth <= 0 {
			return c[min(i, 1):i], i > 0
		}
	}
	return nil, false
}

// Arguments splits the code at the commas outside brackets, and drops line ends.
func (c Code) Arguments() []Code {
	var arguments []Code
	var current Code
	depth := 0
	for _, lexeme := range c {
		depth += lexeme.Nesting()
		if depth == 0 && lexeme.Is(",") {
			arguments, current = append(arguments, current), nil
		} else if !lexeme.Is("\n") {
			current = append(current, lexeme)
		}
	}
	if len(current) > 0 {
		arguments = append(arguments, current)
	}
	return arguments
}

// Options gives the value of each argument that is written `key: value` or `:key => value`.
func Options(arguments []Code) map[string]Code {
	options := map[string]Code{}
	for _, argument := range arguments {
		if argument.At(0).Kind == Word && argument.At(1).Is(":") {
			options[argument[0].Text] = argument[2:]
		} else if argument.At(0).Is(":") && argument.From(2).StartsWith("=", ">") {
			options[argument[1].Text] = argument[4:]
		}
	}
	return options
}

// Texts lists the words and the plain strings in the code.
func (c Code) Texts() []string {
	var texts []string
	for _, lexeme := range c {
		if lexeme.Kind == Word || lexeme.Kind == String {
			texts = append(texts, lexeme.Text)
		}
	}
	return texts
}

// CheckBrackets finds a program that is cut off, or that holds the markers of a merge conflict.
func (c Code) CheckBrackets() error {
	depth := 0
	for i, lexeme := range c {
		depth += lexeme.Nesting()
		if lexeme.Column == 1 && c.From(i).StartsWith("<", "<", "<", "<", "<", "<", "<") {
			return fmt.Errorf("line %d: it holds the markers of a merge conflict", lexeme.Line)
		}
	}
	if depth > 0 {
		return errors.New("a bracket is not closed: the file may be truncated")
	}
	return nil
}
