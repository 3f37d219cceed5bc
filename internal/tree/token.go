package tree

import (
	"iter"
	"strings"
)

// Token is a piece of a file's text, and where it starts. A reader cuts a token as it would cut a string,
// so the part that it ends with still has its exact place. Token{Line: n} stands for a value that is computed on a line.
type Token struct {
	Text string
	// Line starts at 1. Column counts the bytes of the line from 1, and is 0 when it is not known.
	Line, Column int
}

// Token is a scalar's text, inside its quotes. Any other node gives its line alone.
func (n *Node) Token() Token {
	if n == nil {
		return Token{}
	}
	return Token{Text: n.Value, Line: n.Line, Column: int(n.Column)}
}

// KeyToken is the key's text, inside its quotes.
func (f Field) KeyToken() Token { return Token{Text: f.Key, Line: f.Line, Column: int(f.Column)} }

// Slice is the part Text[start:end].
func (t Token) Slice(start, end int) Token {
	before := t.Text[:start]
	t.Text = t.Text[start:end]
	lastBreak := strings.LastIndexByte(before, '\n')
	switch {
	case t.Column == 0:
	case lastBreak < 0:
		t.Column += start
	default:
		t.Line += strings.Count(before, "\n")
		t.Column = start - lastBreak
	}
	return t
}

// From is the part Text[start:].
func (t Token) From(start int) Token { return t.Slice(start, len(t.Text)) }

// Prefix is the start of the token if that is this text, and otherwise the line alone.
func (t Token) Prefix(text string) Token {
	if !strings.HasPrefix(t.Text, text) {
		return Token{Line: t.Line}
	}
	return t.Slice(0, len(text))
}

// Suffix is the end of the token if that is this text, and otherwise the line alone.
func (t Token) Suffix(text string) Token {
	if !strings.HasSuffix(t.Text, text) {
		return Token{Line: t.Line}
	}
	return t.From(len(t.Text) - len(text))
}

// Cut is strings.Cut.
func (t Token) Cut(separator string) (before, after Token, found bool) {
	at := strings.Index(t.Text, separator)
	if at < 0 {
		return t, Token{Line: t.Line}, false
	}
	return t.Slice(0, at), t.From(at + len(separator)), true
}

// Trim is strings.Trim.
func (t Token) Trim(cutset string) Token {
	t = t.Suffix(strings.TrimLeft(t.Text, cutset))
	return t.Prefix(strings.TrimRight(t.Text, cutset))
}

// TrimSpace is strings.TrimSpace.
func (t Token) TrimSpace() Token {
	trimmed := strings.TrimSpace(t.Text)
	start := strings.Index(t.Text, trimmed)
	return t.Slice(start, start+len(trimmed))
}

// TrimPrefix is strings.TrimPrefix.
func (t Token) TrimPrefix(prefix string) Token { return t.Suffix(strings.TrimPrefix(t.Text, prefix)) }

// Split yields the parts between separators, as strings.SplitSeq does.
func (t Token) Split(separator string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		rest := t
		for {
			part, after, found := rest.Cut(separator)
			if !yield(part) || !found {
				return
			}
			rest = after
		}
	}
}

// Whole is the token of a file's whole text. Whole(text).Split("\n") yields its lines.
func Whole(text string) Token { return Token{Text: text, Line: 1, Column: 1} }

// NewField is a map's entry whose key is this token.
func NewField(key Token, value *Node) Field {
	return Field{Key: key.Text, Line: key.Line, Column: int32(key.Column), Value: value}
}
