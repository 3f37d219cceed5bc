package source

import (
	"path"
	"strings"
)

// scriptLexer cuts JavaScript and TypeScript into tokens. Code inside templates and JSX is kept, between braces.
type scriptLexer struct {
	scanner
	allowsJSX bool
	// notJSX holds the offsets of each "<" that was tried as an element and is none.
	notJSX map[int]bool
	// retries is how many more bytes may be read twice, which keeps the time linear.
	retries int
}

func lexScript(file, content string) (tokens, error) {
	script := ScriptOf(file, content)
	const passes = 16
	l := scriptLexer{scanner: newScanner(script), allowsJSX: allowsJSX(file, content), notJSX: map[int]bool{}, retries: passes * len(script)}
	if strings.HasPrefix(script, "#!") {
		l.skipLine()
	}
	for !l.isDone() {
		l.step()
	}
	return l.finish()
}

// allowsJSX is false where "<T>value" is a cast.
func allowsJSX(file, content string) bool {
	switch path.Ext(file) {
	case ".ts", ".mts", ".cts":
		return false
	case ".vue", ".svelte", ".astro":
		return strings.Contains(content, `lang="tsx"`) || strings.Contains(content, `lang="jsx"`)
	default:
		return true
	}
}

func (l *scriptLexer) step() {
	switch c := l.peek(0); c {
	case ' ', '\t', '\r', '\f', '\v':
		l.offset++
	case '\n':
		l.offset++
		l.line++
		l.startsLine = true
	case '(', '[', '{':
		l.takeOpening()
	case ')', ']', '}':
		l.takeClosing()
	case '"', '\'':
		l.takeString(l.rest()[:1])
	case '`':
		l.template()
	case '/':
		l.slash()
	case '<':
		if !l.allowsJSX || !l.expectsValue() || !l.tryElement() {
			l.mark()
		}
	default:
		if isWordByte(c) || c == '#' {
			l.takeWord()
		} else {
			l.mark()
		}
	}
}

// mark keeps ">" by itself, since it may close type arguments.
func (l *scriptLexer) mark() {
	length := 1
	switch first, second := l.peek(0), l.peek(1); {
	case first == '.' && second == '.' && l.peek(2) == '.':
		length = 3
	case first == '=' && second == '>', first == '?' && second == '.':
		length = 2
	case first == second && strings.IndexByte("+-&|?<", first) >= 0:
		length = 2
	case strings.IndexByte("=!<+-*%&|^", first) >= 0:
		for l.peek(length) == '=' {
			length++
		}
	}
	l.take(markToken, length)
}

// expectsValue reports whether an expression can start here, so that "/" starts a pattern and "<" an element.
func (l *scriptLexer) expectsValue() bool {
	t, last := l.tokens, len(l.tokens)-1
	switch t.at(last).kind {
	case stringToken, valueToken:
		return false
	case wordToken:
		return isOperatorWord(t.text(last)) && !t.isAny(last-1, ".", "?.")
	}
	switch t.text(last) {
	case ")":
		return t.isAny(t.partner(last)-1, "if", "while", "for")
	case "}":
		return l.startsLine
	case "!":
		// After a value it is TypeScript's assertion that the value is not null.
		return t.at(last).startsLine || !t.endsValue(last-1)
	default:
		return !t.isAny(last, "]", "++", "--")
	}
}

// isOperatorWord knows the words that an expression or a type follows.
func isOperatorWord(word string) bool {
	switch word {
	case "return", "typeof", "instanceof", "in", "of", "new", "delete", "void", "throw", "case", "do", "else", "yield", "await", "default":
		return true
	default:
		return false
	}
}

// endsValue reports whether an expression can end with a token.
func (t tokens) endsValue(i int) bool {
	if t.at(i).kind == markToken {
		return t.isAny(i, ")", "]", "}")
	}
	return !isOperatorWord(t.text(i))
}

func (l *scriptLexer) slash() {
	if l.comment() {
		return
	}
	if l.expectsValue() {
		length, ok := patternLength(l.rest())
		if ok {
			l.take(valueToken, length)
			return
		}
		l.spend(length)
	}
	l.take(markToken, 1)
}

// comment skips one, and reports whether there was one.
func (l *scriptLexer) comment() bool {
	switch {
	case strings.HasPrefix(l.rest(), "//"):
		l.skipLine()
	case strings.HasPrefix(l.rest(), "/*"):
		body, _, isClosed := strings.Cut(l.rest()[2:], "*/")
		if !isClosed {
			l.fail("a comment is not closed")
		}
		l.startsLine = l.startsLine || strings.Contains(body, "\n")
		l.skip(len(body) + len("/**/"))
	default:
		return false
	}
	return true
}

func (l *scriptLexer) spend(bytes int) {
	l.retries -= bytes
	if l.retries < 0 {
		l.fail("its syntax is too ambiguous to read")
	}
}

// patternLength measures the regular expression that starts a text, or else how far one was looked for.
func patternLength(text string) (length int, ok bool) {
	inClass := false
	for length = 1; length < len(text) && text[length] != '\n'; length++ {
		switch c := text[length]; {
		case c == '\\' && !strings.HasPrefix(text[length+1:], "\n"):
			length++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return len(text) - len(strings.TrimLeft(text[length+1:], "dgimsuvy")), true
		}
	}
	return length, false
}

// template gives a string token for a template without placeholders.
func (l *scriptLexer) template() {
	isPlain := true
	for i := 1; l.offset+i < len(l.source) && l.err == nil; i++ {
		switch c := l.peek(i); {
		case c == '\\':
			i++
		case c == '`' && isPlain:
			l.take(stringToken, i+1)
			return
		case c == '`':
			l.skip(i + 1)
			l.add(valueToken, "`")
			return
		case c == '$' && l.peek(i+1) == '{':
			l.add(markToken, "$")
			l.skip(i + 1)
			l.braces()
			isPlain, i = false, -1
		}
	}
	l.fail("a template is not closed")
}

// braces reads the code from an opening brace to its partner.
func (l *scriptLexer) braces() {
	outer := l.open
	l.takeOpening()
	for l.open != outer && !l.isDone() {
		l.step()
	}
}
