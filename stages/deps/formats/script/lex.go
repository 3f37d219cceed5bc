// Package script reads the literals of manifests that are programs, and runs nothing.
package script

import (
	"strings"
	"unicode/utf8"

	"github.com/blastradius/blastradius/internal/tree"
)

// Kind is the class of a lexeme.
type Kind uint8

// The kinds.
const (
	// End stands past the last lexeme.
	End Kind = iota
	// Word is a name, a keyword or a number.
	Word
	// String is a literal, without its quotes.
	String
	// Template is a string that has an expression in it.
	Template
	// Mark is one character of punctuation, or a line's end.
	Mark
)

// Lexeme is one piece of a program.
type Lexeme struct {
	Kind Kind
	tree.Token
}

// Syntax is the little that differs between the languages.
type Syntax struct {
	// Comment starts a comment that runs to the end of the line. Block opens and closes one that may span lines.
	Comment string
	Block   [2]string
	// Quotes are the characters that quote a string.
	Quotes string
	// Expression opens an expression in double quotes.
	Expression string
	// PercentQuotes reads Ruby's %q<text>.
	PercentQuotes bool
}

// Code is a run of lexemes. Looking past either end gives End.
type Code []Lexeme

// Lex splits a program, and drops spaces and comments. A quote that its line does not close is a Mark.
func Lex(text string, syntax Syntax) Code {
	var code Code
	for rest := tree.Whole(text); rest.Text != ""; {
		lexeme, length := syntax.next(rest)
		if lexeme.Kind != End {
			code = append(code, lexeme)
		}
		rest = rest.From(length)
	}
	return code
}

// next gives End for what is dropped.
func (s Syntax) next(rest tree.Token) (lexeme Lexeme, length int) {
	text := rest.Text
	switch first := text[0]; {
	case first == ' ' || first == '\t':
		return Lexeme{}, 1
	case strings.HasPrefix(text, s.Comment):
		line, _, _ := strings.Cut(text, "\n")
		return Lexeme{}, len(line)
	case s.Block[0] != "" && strings.HasPrefix(text, s.Block[0]):
		return Lexeme{}, lengthThrough(text, len(s.Block[0]), s.Block[1])
	case strings.HasPrefix(text, `"""`):
		length = lengthThrough(text, len(`"""`), `"""`)
		return Lexeme{Template, rest.Slice(0, length)}, length
	case strings.IndexByte(s.Quotes, first) >= 0:
		return s.quoted(rest, 1, first)
	case s.PercentQuotes && strings.HasPrefix(text, "%q<"):
		return s.quoted(rest, len("%q<"), '>')
	case isWordByte(first):
		for length < len(text) && isWordByte(text[length]) {
			length++
		}
		return Lexeme{Word, rest.Slice(0, length)}, length
	default:
		return Lexeme{Mark, rest.Slice(0, 1)}, 1
	}
}

// lengthThrough is the length of a text up to and including a closer, or all of it if there is none.
func lengthThrough(text string, from int, closer string) int {
	if at := strings.Index(text[from:], closer); at >= 0 {
		return from + at + len(closer)
	}
	return len(text)
}

func (s Syntax) quoted(rest tree.Token, start int, closer byte) (Lexeme, int) {
	// The bound keeps a line of stray quotes from being searched once for each.
	const longest = 4096
	text, kind := rest.Text[:min(len(rest.Text), longest)], String
	for i := start; i < len(text) && text[i] != '\n'; i++ {
		if closer == '"' && strings.HasPrefix(text[i:], s.Expression) {
			kind = Template
		}
		switch text[i] {
		case '\\':
			i++
		case closer:
			return Lexeme{kind, rest.Slice(start, i)}, i + 1
		}
	}
	return Lexeme{Mark, rest.Slice(0, 1)}, 1
}

func isWordByte(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
