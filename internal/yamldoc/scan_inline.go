package yamldoc

import (
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

// cutKey parts the current line into its key and the text of its value.
func (s *scanner) cutKey() (key, value string, ok bool) {
	line := s.line
	switch {
	case s.classic && strings.HasSuffix(line, ":"):
		return line[:len(line)-1], "", true
	case isQuote(line[0]):
		key, value, ok = cutQuoted(line)
	case !startsPlain(line):
		return "", "", false
	default:
		end := s.plainKeyEnd()
		key, value, ok = line[:end], line[end:], end > 0 && line[end-1] > ' '
	}
	if !s.classic {
		var colon bool
		value, colon = strings.CutPrefix(value, ":")
		ok = ok && colon
	}
	return key, strings.TrimLeft(value, " "), ok && (value == "" && !s.classic || strings.HasPrefix(value, " "))
}

// plainKeyEnd is 0 when the line has no key.
func (s *scanner) plainKeyEnd() int {
	if s.classic {
		return max(strings.IndexByte(s.line, ' '), 0)
	}
	end := strings.Index(s.line, ": ")
	if end < 0 && strings.HasSuffix(s.line, ":") {
		end = len(s.line) - 1
	}
	if end < 0 || strings.Contains(s.line[:end], " #") {
		return 0
	}
	return end
}

// inline reads the value that starts on the current line, and moves past it.
func (s *scanner) inline(parent int) *tree.Node {
	if s.line == "|" || s.line == "|-" || s.line == ">" || s.line == ">-" {
		// No reader needs such text, which is a deprecation notice, so its value is left empty.
		node := s.arena.New(tree.Scalar, s.number, "")
		for s.advance(); s.indent > parent; {
			s.advance()
		}
		return node
	}
	node := s.value(false)
	if s.line != "" && !strings.HasPrefix(strings.TrimLeft(s.line, " "), "#") {
		s.fail()
	}
	s.advance()
	return node
}

// value takes a scalar or a bracketed collection off the start of the line.
func (s *scanner) value(inBrackets bool) *tree.Node {
	switch {
	case strings.HasPrefix(s.line, "{"):
		return s.collection(tree.Map, "}")
	case strings.HasPrefix(s.line, "["):
		return s.collection(tree.List, "]")
	default:
		return s.arena.Scalar(s.scalar(inBrackets))
	}
}

func (s *scanner) scalar(inBrackets bool) tree.Token {
	text, column, ok := "", s.column(), false
	if s.line != "" && isQuote(s.line[0]) {
		text, s.line, ok = cutQuoted(s.line)
	} else if startsPlain(s.line) {
		end := plainEnd(s.line, inBrackets)
		text, s.line = trimEnd(s.line[:end]), s.line[end:]
		ok = text != "" && text != "null" && text != "~"
	}
	if !ok {
		s.fail()
	}
	return tree.Token{Text: text, Line: s.number, Column: column}
}

// mayEndPlain spares the hashes that fill a lockfile a switch, whose branches the processor cannot predict on them.
var mayEndPlain = [256]bool{',': true, '{': true, '}': true, '[': true, ']': true, ':': true, '#': true}

func plainEnd(line string, inBrackets bool) int {
	for i := range len(line) {
		if !mayEndPlain[line[i]] {
			continue
		}
		switch line[i] {
		case ',', '{', '}', '[', ']':
			if inBrackets {
				return i
			}
		case ':':
			if i+1 == len(line) || line[i+1] <= ' ' {
				return i
			}
		case '#':
			if i > 0 && line[i-1] <= ' ' {
				return i
			}
		}
	}
	return len(line)
}

func (s *scanner) collection(kind tree.Kind, closer string) *tree.Node {
	node, start := s.arena.New(kind, s.number, ""), len(s.open)
	s.depth++
	if s.depth > maxScannedDepth {
		s.fail()
		return node
	}
	s.line = s.line[1:]
	for !s.take(closer) && s.failedAt == 0 {
		s.member(node)
		if !s.take(",") && !strings.HasPrefix(s.line, closer) {
			s.fail()
		}
	}
	node.Fields, s.open = s.arena.Copy(s.open[start:]), s.open[:start]
	s.depth--
	return node
}

func (s *scanner) member(parent *tree.Node) {
	if parent.Kind == tree.List {
		parent.Items = append(parent.Items, s.value(true))
		return
	}
	field := tree.NewField(s.scalar(true), nil)
	if !s.take(":") {
		s.fail()
	}
	s.skipSpace()
	field.Value = s.value(true)
	s.open = append(s.open, field)
}

// take steps over white space, and over the token if it comes next.
func (s *scanner) take(token string) (found bool) {
	s.skipSpace()
	s.line, found = strings.CutPrefix(s.line, token)
	return found
}

// skipSpace crosses line ends, because formatters spread a long collection over many lines.
func (s *scanner) skipSpace() {
	s.line = strings.TrimLeft(s.line, " ")
	if s.line == "" {
		s.advance()
	}
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// startsPlain leaves anchors, tags, merge keys and the like to the library.
func startsPlain(text string) bool {
	if text == "" {
		return false
	}
	switch text[0] {
	case '-', '?', ':':
		return len(text) > 1 && text[1] > ' '
	case '<':
		return !strings.HasPrefix(text, "<<")
	case '&', '*', '!', '|', '>', '%', '@', '`', '#', ',', '{', '}', '[', ']':
		return false
	default:
		return text[0] > ' '
	}
}

// cutQuoted reads a quoted scalar that ends on its line.
func cutQuoted(line string) (text, rest string, ok bool) {
	end := 1 + strings.IndexByte(line[1:], line[0])
	if line[0] == '"' && strings.Contains(line[:end], `\`) {
		quoted, _ := strconv.QuotedPrefix(line) // It is empty on an error, which Unquote refuses.
		text, err := strconv.Unquote(quoted)
		return text, line[len(quoted):], err == nil
	}
	if end == 0 || line[0] == '"' || !strings.HasPrefix(line[end:], "''") {
		return line[min(1, end):end], line[end+1:], end > 0
	}
	end = 1 + strings.IndexByte(strings.ReplaceAll(line[1:], "''", "  "), '\'')
	return strings.ReplaceAll(line[min(1, end):end], "''", "'"), line[end+1:], end > 0
}
