package source

import "strings"

// elementMark stands before the name of a JSX element, and before each piece of code in one.
const elementMark = "<>"

// tryElement reads a JSX element, or nothing if the "<" starts something else, such as type parameters.
func (l *scriptLexer) tryElement() bool {
	if l.notJSX[l.offset] {
		return false
	}
	before := l.scanner
	if l.element() && l.err == nil {
		l.add(valueToken, "</>")
		return true
	}
	read := l.offset - before.offset
	l.scanner = before
	l.notJSX[l.offset] = true
	l.spend(read)
	return false
}

func (l *scriptLexer) element() bool {
	l.descend()
	l.offset++
	l.skipBlanks()
	if l.peek(0) != '>' && !l.elementName() {
		return false
	}
	isEmpty, ok := l.attributes()
	ok = ok && (isEmpty || l.children())
	l.depth--
	return ok
}

// elementName keeps the name of a component, which may be an import, and drops that of a plain tag.
func (l *scriptLexer) elementName() bool {
	length := l.nameLength()
	name := l.rest()[:length]
	if length == 0 {
		return false
	}
	if strings.Contains(name, ".") || name[0] < 'a' || name[0] > 'z' {
		separator := elementMark
		for part := range strings.SplitSeq(name, ".") {
			l.add(markToken, separator)
			l.add(wordToken, part)
			separator = "."
		}
	}
	l.offset += length
	if l.peek(0) == '<' {
		l.skipTypeArguments()
	}
	return true
}

func (l *scriptLexer) nameLength() (length int) {
	for c := l.peek(0); isWordByte(c) || length > 0 && (c == '.' || c == '-' || c == ':'); c = l.peek(length) {
		length++
	}
	return length
}

func (l *scriptLexer) skipTypeArguments() {
	for depth := 0; !l.isDone(); {
		switch {
		case strings.HasPrefix(l.rest(), "=>"):
			l.offset++
		case l.peek(0) == '<':
			depth++
		case l.peek(0) == '>':
			depth--
		}
		l.skip(1)
		if depth == 0 {
			return
		}
	}
}

func (l *scriptLexer) skipBlanks() {
	for !l.isDone() {
		if c := l.peek(0); c == ' ' || c == '\t' || c == '\n' {
			l.skip(1)
		} else if !l.comment() {
			return
		}
	}
}

// attributes reads to the end of the opening tag.
func (l *scriptLexer) attributes() (isEmpty, ok bool) {
	for l.skipBlanks(); !l.isDone(); l.skipBlanks() {
		switch c := l.peek(0); {
		case c == '>':
			l.offset++
			return false, true
		case c == '/' && l.peek(1) == '>':
			l.offset += 2
			return true, true
		case c == '{':
			l.embeddedCode()
		case c == '"' || c == '\'':
			value, _, _ := strings.Cut(l.rest()[1:], l.rest()[:1])
			l.skip(len(value) + 2)
		case c == '=':
			l.offset++
		case isWordByte(c):
			l.offset += l.nameLength()
		default:
			return false, false
		}
	}
	return false, false
}

func (l *scriptLexer) embeddedCode() {
	l.add(markToken, elementMark)
	l.braces()
}

// children reads to the end of the closing tag. Text cannot hold "}" or "=>", which is what gives a generic signature away.
func (l *scriptLexer) children() bool {
	for !l.isDone() {
		text := strings.IndexAny(l.rest(), "<>{}")
		if text < 0 {
			l.skip(len(l.rest()))
			return false
		}
		l.skip(text)
		switch c := l.peek(0); {
		case c == '{':
			l.embeddedCode()
		case c == '<' && l.peek(1) == '/':
			tag, _, isClosed := strings.Cut(l.rest(), ">")
			l.skip(len(tag) + 1)
			return isClosed
		case c == '>' && l.source[l.offset-1] != '=':
			l.offset++
		case c != '<' || !l.element():
			return false
		}
	}
	return false
}
