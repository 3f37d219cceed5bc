package source

import (
	"fmt"
	"slices"
	"strings"
)

// token is a piece of JavaScript or Python. Comments are left out.
type token struct {
	// text is as written, so a string keeps its quotes and never equals a word or a mark.
	text string
	line int32
	// partner is the index of the matching bracket, and parent that of the opening bracket around the token; -1 for none.
	partner, parent int32
	// indent is the column of a token that starts a Python statement.
	indent uint16
	kind   tokenKind
	// startsLine says that a line ends before it. In Python that counts only outside brackets.
	startsLine bool
}

type tokenKind uint8

const (
	markToken tokenKind = iota
	wordToken
	stringToken
	// valueToken is any other literal, or the end of one that holds code, such as a template or a JSX element.
	valueToken
)

// maxNesting bounds brackets, templates and blocks, and so the depth of every recursion over them.
const maxNesting = 1000

// tokens is a whole file. Its methods accept any index, so that looking ahead needs no check.
type tokens []token

// stretch is the tokens from one index up to another.
type stretch struct{ from, to int }

func (s stretch) size() int { return s.to - s.from }

func (t tokens) at(i int) token {
	if i < 0 || i >= len(t) {
		return token{partner: -1, parent: -1}
	}
	return t[i]
}

func (t tokens) text(i int) string {
	if i < 0 || i >= len(t) {
		return ""
	}
	return t[i].text
}

func (t tokens) line(i int) int       { return int(t.at(i).line) }
func (t tokens) isWord(i int) bool    { return t.at(i).kind == wordToken }
func (t tokens) partner(i int) int    { return int(t.at(i).partner) }
func (t tokens) isOpening(i int) bool { return t.partner(i) > i && i >= 0 }

// are reports whether the tokens from an index on have these texts.
func (t tokens) are(i int, texts ...string) bool {
	for offset, text := range texts {
		if t.text(i+offset) != text {
			return false
		}
	}
	return true
}

// isAny reports whether a token has one of the texts.
func (t tokens) isAny(i int, texts ...string) bool {
	return slices.Contains(texts, t.text(i))
}

// next is the index after a token, or after the whole pair for an opening bracket.
func (t tokens) next(i int) int { return max(t.partner(i), i) + 1 }

// inside is what lies between a bracket and its partner.
func (t tokens) inside(opening int) stretch {
	return stretch{opening + 1, max(t.partner(opening), opening+1)}
}

// literal gives the content of a string, with any escapes as written.
func (t tokens) literal(i int) (string, bool) {
	if t.at(i).kind != stringToken {
		return "", false
	}
	return strings.Trim(t[i].text, "\"'`"), true
}

// name gives a word, or the content of a string that stands for one.
func (t tokens) name(i int) (string, bool) {
	if t.isWord(i) {
		return t[i].text, true
	}
	return t.literal(i)
}

// find gives the index of the first token with a text that lies in no further brackets, or the end of the stretch.
func (t tokens) find(within stretch, text string) int {
	i := within.from
	for i < within.to && t.text(i) != text {
		i = t.next(i)
	}
	return min(i, within.to)
}

// split cuts a stretch at its commas, and leaves out empty parts. Step gives the index that follows a token.
func (t tokens) split(within stretch, step func(int) int) (parts []stretch) {
	from := within.from
	for i := from; i < within.to; i = step(i) {
		if t.text(i) != "," {
			continue
		}
		if i > from {
			parts = append(parts, stretch{from, i})
		}
		from = i + 1
	}
	if from < within.to {
		parts = append(parts, stretch{from, within.to})
	}
	return parts
}

// scanner is what the lexers share: a place in the text, and the tokens so far with their brackets paired.
type scanner struct {
	source string
	offset int
	line   int32
	tokens tokens
	// open is the index of the innermost bracket that is not closed; -1 for none.
	open       int32
	depth      int
	startsLine bool
	err        error
}

func newScanner(source string) scanner {
	const bytesPerToken = 8
	return scanner{source: source, line: 1, open: -1, startsLine: true, tokens: make(tokens, 0, len(source)/bytesPerToken)}
}

func (s *scanner) rest() string { return s.source[s.offset:] }

func (s *scanner) isDone() bool { return s.err != nil || s.offset >= len(s.source) }

// peek is the byte that lies some way ahead; 0 past the end.
func (s *scanner) peek(ahead int) byte {
	if s.offset+ahead >= len(s.source) {
		return 0
	}
	return s.source[s.offset+ahead]
}

func (s *scanner) fail(problem string) {
	if s.err == nil {
		s.err = fmt.Errorf("line %d: %s", s.line, problem)
	}
}

// skip passes over some bytes, which may hold line ends.
func (s *scanner) skip(length int) {
	length = min(length, len(s.source)-s.offset)
	s.line += int32(strings.Count(s.source[s.offset:s.offset+length], "\n"))
	s.offset += length
}

func (s *scanner) skipLine() {
	line, _, _ := strings.Cut(s.rest(), "\n")
	s.offset += len(line)
}

// add appends a token that need not be in the source.
func (s *scanner) add(kind tokenKind, text string) {
	s.tokens = append(s.tokens, token{text: text, line: s.line, partner: -1, parent: s.open, kind: kind, startsLine: s.startsLine})
	s.startsLine = false
}

// take makes a token of the next bytes.
func (s *scanner) take(kind tokenKind, length int) {
	s.add(kind, s.source[s.offset:s.offset+length])
	if kind == stringToken {
		s.skip(length)
	} else {
		s.offset += length
	}
}

// noBreakSpace is blank, though every other character outside ASCII is taken for a letter.
const noBreakSpace = "\u00a0"

func (s *scanner) takeWord() {
	if strings.HasPrefix(s.rest(), noBreakSpace) {
		s.offset += len(noBreakSpace)
		return
	}
	length := 1
	for isWordByte(s.peek(length)) && !strings.HasPrefix(s.source[s.offset+length:], noBreakSpace) {
		length++
	}
	kind := wordToken
	if c := s.peek(0); c >= '0' && c <= '9' {
		kind = valueToken
	}
	s.take(kind, length)
}

func (s *scanner) descend() {
	s.depth++
	if s.depth > maxNesting {
		s.fail("it is nested too deeply")
	}
}

func (s *scanner) takeOpening() {
	s.take(markToken, 1)
	s.open = int32(len(s.tokens) - 1)
	s.descend()
}

func (s *scanner) takeClosing() {
	opening := s.open
	if opening < 0 || strings.IndexByte("([{", s.tokens[opening].text[0]) != strings.IndexByte(")]}", s.peek(0)) {
		s.fail(fmt.Sprintf("%q closes no bracket", s.peek(0)))
		return
	}
	s.open = s.tokens[opening].parent
	s.depth--
	s.take(markToken, 1)
	closing := len(s.tokens) - 1
	s.tokens[opening].partner, s.tokens[closing].partner = int32(closing), opening
}

// takeString reads a string between a pair of quotes, of which only a tripled one may span lines.
func (s *scanner) takeString(quote string) {
	rest := s.rest()
	for i := len(quote); i < len(rest); i++ {
		switch c := rest[i]; {
		case c == '\\':
			i++
		case c == quote[0] && strings.HasPrefix(rest[i:], quote):
			s.take(stringToken, i+len(quote))
			return
		case c == '\n' && len(quote) == 1:
			i = len(rest)
		}
	}
	s.fail("a string is not closed")
}

func (s *scanner) finish() (tokens, error) {
	if s.open >= 0 && s.err == nil {
		s.line = s.tokens[s.open].line
		s.fail(fmt.Sprintf("%q is not closed", s.tokens[s.open].text))
	}
	if s.err != nil {
		return nil, s.err
	}
	return s.tokens, nil
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
}
