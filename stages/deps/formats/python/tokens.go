package python

import (
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// pythonToken is a name, a string or one other byte of Python source.
type pythonToken struct {
	// text is a string's content, with adjacent strings joined. The end of a statement is "\n".
	text string
	line int
	// column is where a string's content starts, as tree.Token counts.
	column int
	kind   pythonTokenKind
}

type pythonTokenKind uint8

const (
	pythonMark pythonTokenKind = iota
	pythonName
	pythonString
)

func (t pythonToken) isMark(marks string) bool {
	return t.kind == pythonMark && strings.Contains(marks, t.text)
}

// tokenizePython knows enough of the language to tell literals from code. The prefix of an f-string stays a name, so it is no literal.
func tokenizePython(text string) (tokens []pythonToken) {
	lines := tree.Lines{Text: text}
	line, depth := 1, 0
	for text != "" {
		length := 1
		switch c := text[0]; {
		case c == ' ' || c == '\t' || c == '\n' && depth > 0:
		case c == '\\':
			length = min(2, len(text))
		case c == '#':
			comment, _, _ := strings.Cut(text, "\n")
			length = len(comment)
		case c == '"' || c == '\'':
			var content string
			content, length = cutPythonString(text)
			start := len(lines.Text) - len(text) + (length-len(content))/2
			column := lines.Token(start, start).Column
			tokens = appendPythonString(tokens, pythonToken{text: content, line: line, column: column, kind: pythonString})
		case manifest.IsIdentifierRune(rune(c)):
			length = len(text) - len(strings.TrimLeftFunc(text, manifest.IsIdentifierRune))
			tokens = append(tokens, pythonToken{text: text[:length], line: line, kind: pythonName})
		default:
			depth += strings.Count("([{", text[:1]) - strings.Count(")]}", text[:1])
			tokens = append(tokens, pythonToken{text: text[:1], line: line, kind: pythonMark})
		}
		line += strings.Count(text[:length], "\n")
		text = text[length:]
	}
	return tokens
}

// cutPythonString reads the string that starts the text, and gives its length with the quotes.
func cutPythonString(text string) (content string, length int) {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.HasPrefix(text[i:], quote) {
			return text[len(quote):i], i + len(quote)
		}
	}
	return "", len(text)
}

func appendPythonString(tokens []pythonToken, next pythonToken) []pythonToken {
	if last := len(tokens) - 1; last >= 0 && tokens[last].kind == pythonName && (tokens[last].text == "u" || tokens[last].text == "r") {
		tokens = tokens[:last]
	}
	if last := len(tokens) - 1; last >= 0 && tokens[last].kind == pythonString && len(tokens[last].text) < manifest.MaxExpansion {
		tokens[last].text += next.text
		return tokens
	}
	return append(tokens, next)
}
