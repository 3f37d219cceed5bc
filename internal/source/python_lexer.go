package source

import (
	"math"
	"strings"
)

// pythonLexer cuts Python into tokens. Code inside f-strings is kept, between braces.
type pythonLexer struct{ scanner }

func lexPython(content string) (tokens, error) {
	l := pythonLexer{newScanner(content)}
	for !l.isDone() {
		count, start, startsLine := len(l.tokens), l.offset, l.startsLine
		l.step()
		if startsLine && len(l.tokens) > count {
			l.tokens[count].indent = indentOf(content[:start])
		}
	}
	return l.finish()
}

// indentOf measures the last line of a text.
func indentOf(before string) uint16 {
	const tabWidth = 8
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return uint16(min(len(line)+(tabWidth-1)*strings.Count(line, "\t"), math.MaxUint16))
}

func (l *pythonLexer) step() {
	switch c := l.peek(0); c {
	case ' ', '\t', '\r', '\f':
		l.offset++
	case '\n':
		l.skip(1)
		l.startsLine = l.open < 0
	case '\\':
		l.skip(2)
	case '#':
		l.skipLine()
	case '(', '[', '{':
		l.takeOpening()
	case ')', ']', '}':
		l.takeClosing()
	case '"', '\'':
		l.takeString(l.quote())
	default:
		if !isWordByte(c) {
			l.mark()
		} else if !l.prefixedString() {
			l.takeWord()
		}
	}
}

func (l *pythonLexer) mark() {
	length := 1
	if first, second := l.peek(0), l.peek(1); second == '=' && strings.IndexByte("=!<>+-*/%&|^:", first) >= 0 || first == '*' && second == '*' {
		length = 2
	}
	l.take(markToken, length)
}

// quote is the single or tripled quote that comes next.
func (l *pythonLexer) quote() string {
	if l.peek(1) == l.peek(0) && l.peek(2) == l.peek(0) {
		return l.rest()[:3]
	}
	return l.rest()[:1]
}

// prefixedString reads a string such as r"..." or f"...", and reports whether one comes next.
func (l *pythonLexer) prefixedString() bool {
	length := 0
	for length < 2 && strings.IndexByte("rbuft", l.peek(length)|0x20) >= 0 {
		length++
	}
	if c := l.peek(length); c != '"' && c != '\'' {
		return false
	}
	prefix := strings.ToLower(l.rest()[:length])
	l.offset += length
	if strings.ContainsAny(prefix, "ft") {
		l.formatString(strings.Contains(prefix, "r"))
	} else {
		l.takeString(l.quote())
	}
	return true
}

func (l *pythonLexer) formatString(isRaw bool) {
	quote := l.quote()
	l.add(valueToken, `f""`)
	l.offset += len(quote)
	for !l.isDone() {
		switch rest := l.rest(); {
		case strings.HasPrefix(rest, quote):
			l.offset += len(quote)
			return
		case strings.HasPrefix(rest, `\N{`) && !isRaw:
			l.offset += len(`\N{`)
		case strings.HasPrefix(rest, "{{"), rest[0] == '\\' && l.peek(1) != '{':
			l.skip(2)
		case rest[0] == '{':
			l.placeholder()
		default:
			l.skip(1)
		}
	}
	l.fail("a string is not closed")
}

// placeholder reads from a brace in an f-string to its partner. What follows a colon is text, but for further placeholders.
func (l *pythonLexer) placeholder() {
	outer := l.open
	l.takeOpening()
	own, inFormat := l.open, false
	for l.open != outer && !l.isDone() {
		inFormat = inFormat || l.open == own && l.peek(0) == ':'
		switch {
		case !inFormat || l.peek(0) == '}':
			l.step()
		case l.peek(0) == '{':
			l.placeholder()
		default:
			l.skip(1)
		}
	}
}

// statement is a simple statement, or the header of a compound one with its body.
type statement struct {
	stretch
	body []*statement
}

// pythonStatements nests the statements of a file by their indentation.
func (t tokens) pythonStatements() []*statement {
	type level struct {
		indent int
		*statement
	}
	open := []level{{-1, &statement{}}}
	for from := 0; from < len(t); {
		to := t.next(from)
		for to < len(t) && !t[to].startsLine {
			to = t.next(to)
		}
		indent := int(t[from].indent)
		for open[len(open)-1].indent >= indent || len(open) > maxNesting {
			open = open[:len(open)-1]
		}
		parent := open[len(open)-1]
		line := t.pythonLine(stretch{from, to})
		parent.body = append(parent.body, line...)
		if len(line) > 0 {
			open = append(open, level{indent, line[len(line)-1]})
		}
		from = to
	}
	return open[0].body
}

// pythonLine splits one logical line at its semicolons, and after the colon of a header.
func (t tokens) pythonLine(line stretch) []*statement {
	colon := t.find(line, ":")
	if colon < line.to && t.isAny(line.from, "if", "elif", "else", "try", "except", "finally", "with", "for", "while", "def", "class", "async") {
		return []*statement{{stretch{line.from, colon}, t.simpleStatements(stretch{colon + 1, line.to})}}
	}
	return t.simpleStatements(line)
}

func (t tokens) simpleStatements(line stretch) (all []*statement) {
	for from := line.from; from < line.to; {
		to := t.find(stretch{from, line.to}, ";")
		if to > from {
			all = append(all, &statement{stretch: stretch{from, to}})
		}
		from = to + 1
	}
	return all
}
