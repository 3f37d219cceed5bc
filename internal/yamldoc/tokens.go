package yamldoc

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
)

// The library's parser needs time and memory quadratic in each of these.
const (
	maxDepth     = 200
	maxKeys      = 5000
	maxKeyLength = 1024
)

// maxMarks bounds the tokens of a document, which cost some 300 bytes each before any other limit can be checked.
const maxMarks = 400_000

// maxDocumentSize bounds the tokens that are no marks, such as tags and anchors.
const maxDocumentSize = 5 << 20

// maxFileMarks bounds the trees that are kept for one file.
const maxFileMarks = 1_500_000

func countMarks(text string) (count int) {
	for _, mark := range []string{"[", "]", "{", "}", ",", "- ", "-\n", "? ", ": ", ":\n", " &", " !", " *"} {
		count += strings.Count(text, mark)
	}
	return count
}

// checkBrackets refuses deep nesting from the start of the text alone, before all of it is made into tokens.
// Brackets in scalars count towards where that start ends, but only its tokens can refuse it.
func checkBrackets(text string) error {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > 2*maxDepth {
			tokens, _ := tokenize(text[:i+1])
			_, err := prepare(tokens)
			return err
		}
	}
	return nil
}

// tokenize returns the tokens to parse, and the comments by line.
// Tags are left out: no reader needs them, and one with no value swallows the keys that follow it.
func tokenize(text string) (token.Tokens, map[int]string) {
	all := lexer.Tokenize(text)
	kept, comments := all[:0], map[int]string{}
	for _, t := range all {
		if isTaggedKey(t) {
			t.Position.Column = t.Prev.Position.Column
		}
		switch {
		case t.Type == token.CommentType:
			comments[t.Position.Line] = strings.TrimSpace(t.Value)
		case t.Type == token.TagType:
		case t.Type == token.StringType && t.Value == "<<" && t.PreviousType() == token.TagType && t.Prev.Value == "!!merge":
			kept = append(kept, token.MergeKey(t.Origin, t.Position))
		case t.Type == token.StringType && t.Value == "null" && t.PreviousType() == token.TagType && t.Prev.Value != "!!str":
			// The lexer takes all that follows an unknown tag for text, as in Compose's "!reset null".
			kept = append(kept, token.New(t.Value, t.Origin, t.Position))
		default:
			kept = append(kept, t)
		}
	}
	return kept, comments
}

// isTaggedKey knows a key whose indentation is that of its tag, as in the "!!merge <<" that yq writes.
func isTaggedKey(t *token.Token) bool {
	return t.PreviousType() == token.TagType && t.NextType() == token.MappingValueType && t.Prev.Position.Line == t.Position.Line
}

// level is a collection that is open at some token. A flow collection has column 0.
type level struct{ column, keys int }

// shape follows the nesting of a document from its tokens alone.
type shape struct {
	open []level
	flow int
}

// prepare refuses a document that the parser could not finish in reasonable time. It also spells out
// empty values: the parser takes the key after an empty list item for its content, and inserts nulls in quadratic time.
func prepare(tokens token.Tokens) (token.Tokens, error) {
	var s shape
	prepared := make(token.Tokens, 0, len(tokens)+8)
	for i, t := range tokens {
		s.step(t, keyColumn(tokens, i))
		if err := s.check(t); err != nil {
			return nil, err
		}
		prepared = append(prepared, t)
		if s.lacksValue(tokens, i) {
			at := &token.Position{Line: t.Position.Line, Column: t.Position.Column + 1}
			prepared = append(prepared, token.New("null", " null", at))
		}
	}
	return prepared, nil
}

// keyColumn is where the key at i starts, with its anchor; 0 for a token that is no key.
func keyColumn(tokens token.Tokens, i int) int {
	line := tokens[i].Position.Line
	if i+1 == len(tokens) || tokens[i+1].Type != token.MappingValueType || tokens[i+1].Position.Line != line {
		return 0
	}
	if i >= 2 && tokens[i-2].Type == token.AnchorType && tokens[i-2].Position.Line == line {
		i -= 2
	}
	return max(1, tokens[i].Position.Column)
}

func (s *shape) check(t *token.Token) error {
	switch {
	case len(s.open) > maxDepth:
		return tooBig(t, "nested more than %d deep", maxDepth)
	case t.NextType() == token.MappingValueType && len(t.Value) > maxKeyLength:
		return tooBig(t, "a key is longer than %d bytes", maxKeyLength)
	case len(s.open) > 0 && s.open[len(s.open)-1].keys > maxKeys:
		return tooBig(t, "a mapping has more than %d keys", maxKeys)
	default:
		return nil
	}
}

// lacksValue reports whether the token ends a key or a dash, or the anchor after one, that no value follows.
func (s *shape) lacksValue(tokens token.Tokens, i int) bool {
	opener := tokens[i]
	if i >= 2 && tokens[i-1].Type == token.AnchorType {
		opener = tokens[i-2]
	}
	isKey := opener.Type == token.MappingValueType
	if s.flow > 0 || len(s.open) == 0 || !isKey && opener.Type != token.SequenceEntryType {
		return false
	}
	if i+1 == len(tokens) {
		return true
	}
	next, edge := tokens[i+1], s.open[len(s.open)-1].column
	if isKey && next.Type == token.SequenceEntryType {
		edge--
	}
	return next.Position.Line > opener.Position.Line && next.Position.Column <= edge
}

func (s *shape) step(t *token.Token, keyColumn int) {
	switch {
	case t.Type == token.SequenceStartType || t.Type == token.MappingStartType:
		s.open, s.flow = append(s.open, level{}), s.flow+1
	case s.flow > 0 && (t.Type == token.SequenceEndType || t.Type == token.MappingEndType):
		s.closeBeyond(0)
		s.open, s.flow = s.open[:len(s.open)-1], s.flow-1
	case t.Type == token.SequenceEntryType || t.Type == token.MappingKeyType:
		s.enter(t.Position.Column)
	case keyColumn > 0 && s.flow == 0:
		s.enter(keyColumn).keys++
	}
}

// enter returns the block collection at a column, closing those that are deeper.
func (s *shape) enter(column int) *level {
	column = max(column, 1)
	s.closeBeyond(column)
	if len(s.open) == 0 || s.open[len(s.open)-1].column < column {
		s.open = append(s.open, level{column: column})
	}
	return &s.open[len(s.open)-1]
}

func (s *shape) closeBeyond(column int) {
	for len(s.open) > 0 && s.open[len(s.open)-1].column > column {
		s.open = s.open[:len(s.open)-1]
	}
}

func tooBig(at *token.Token, format string, limit int) error {
	return &Error{Line: at.Position.Line, Reason: fmt.Sprintf(format, limit)}
}
