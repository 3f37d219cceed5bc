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

// tokenize returns the tokens to parse, and the comments by line.
// Tags are left out: no reader needs them, and one with no value swallows the keys that follow it.
func tokenize(text string) (token.Tokens, map[int]string) {
	all := lexer.Tokenize(text)
	kept, comments := all[:0], map[int]string{}
	for _, t := range all {
		switch t.Type {
		case token.CommentType:
			comments[t.Position.Line] = strings.TrimSpace(t.Value)
		case token.TagType:
		default:
			kept = append(kept, t)
		}
	}
	return kept, comments
}

// level is a collection that is open at some token. A flow collection has column 0.
type level struct{ column, keys int }

// shape follows the nesting of a document from its tokens alone.
type shape struct {
	open []level
	flow int
}

// checkShape refuses a document that the parser could not finish in reasonable time.
func checkShape(tokens token.Tokens) error {
	var s shape
	for i, t := range tokens {
		isKey := i+1 < len(tokens) && tokens[i+1].Type == token.MappingValueType
		s.step(t, isKey)
		switch {
		case len(s.open) > maxDepth:
			return tooBig(t, "nested more than %d deep", maxDepth)
		case isKey && len(t.Value) > maxKeyLength:
			return tooBig(t, "a key is longer than %d bytes", maxKeyLength)
		case len(s.open) > 0 && s.open[len(s.open)-1].keys > maxKeys:
			return tooBig(t, "a mapping has more than %d keys", maxKeys)
		}
	}
	return nil
}

func (s *shape) step(t *token.Token, isKey bool) {
	switch {
	case t.Type == token.SequenceStartType || t.Type == token.MappingStartType:
		s.open, s.flow = append(s.open, level{}), s.flow+1
	case s.flow > 0 && (t.Type == token.SequenceEndType || t.Type == token.MappingEndType):
		s.closeBeyond(0)
		s.open, s.flow = s.open[:len(s.open)-1], s.flow-1
	case t.Type == token.SequenceEntryType || t.Type == token.MappingKeyType:
		s.enter(t.Position.Column)
	case isKey && s.flow == 0:
		s.enter(t.Position.Column).keys++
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
