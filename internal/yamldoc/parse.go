// Package yamldoc is the one door to the YAML library. It gives scalars as they are written, with
// their lines, and guards the inputs on which the library is silently wrong or exhausts the machine.
package yamldoc

import (
	"errors"
	"fmt"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/parser"

	"github.com/blastradius/blastradius/internal/tree"
)

// Error says where a document is broken. It quotes none of the text, which may hold credentials.
type Error struct {
	Line   int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Parse returns a node for each document that is not empty. A broken document is left out, and the
// first such is named by an *Error. The text is UTF-8 with LF line ends and no byte order mark.
//
// An alias is the anchored node itself, so it has the anchor's line. Tags are dropped.
// Of duplicate keys the last wins.
func Parse(text string) ([]*tree.Node, error) {
	return ParseWhere(text, func(string) bool { return true })
}

// ParseWhere is Parse for only those documents whose text is wanted. The others cost a scan for line ends.
func ParseWhere(text string, wanted func(document string) bool) (nodes []*tree.Node, first error) {
	budget := maxAliasedNodes
	for doc := range documents(text) {
		if !wanted(doc.text) {
			continue
		}
		node, err := doc.parse(&budget)
		if err != nil && first == nil {
			first = doc.locate(err)
		}
		if err == nil && node.Kind != tree.Null {
			nodes = append(nodes, node)
		}
	}
	return nodes, first
}

func (d document) parse(budget *int) (node *tree.Node, err error) {
	defer func() {
		if recover() != nil {
			node, err = nil, &Error{Line: 1, Reason: "the YAML parser failed on this document"}
		}
	}()
	tokens, comments := tokenize(d.text)
	if err := checkShape(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, err
	}
	if len(file.Docs) == 0 {
		return &tree.Node{}, nil
	}
	b := builder{linesBefore: d.linesBefore, comments: comments, budget: budget}
	node = b.node(file.Docs[0].Body)
	return node, b.err
}

// locate turns an error with a line of the document into one with a line of the file.
func (d document) locate(err error) *Error {
	found := &Error{Line: 1, Reason: err.Error()}
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		found.Reason = "not valid YAML: " + syntax.GetMessage()
		if at := syntax.GetToken(); at != nil {
			found.Line = at.Position.Line
		}
	} else if own, ok := errors.AsType[*Error](err); ok {
		found = own
	}
	found.Line += d.linesBefore
	return found
}
