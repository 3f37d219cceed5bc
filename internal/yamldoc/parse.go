// Package yamldoc is the one door to the YAML library. It gives scalars as they are written, with
// their lines, and guards the inputs on which the library is silently wrong or exhausts the machine.
package yamldoc

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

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
func Parse(text string) (nodes []*tree.Node, first error) {
	for _, document := range Split(text) {
		node, err := document.Parse()
		first = cmp.Or(first, err)
		if err == nil && node.Kind != tree.Null {
			nodes = append(nodes, node)
		}
	}
	return nodes, first
}

// Parse reads one document that Split gave. An empty one is a null node, and an error is an *Error.
func (d Document) Parse() (*tree.Node, error) {
	node, err := d.parse()
	if err != nil {
		return nil, d.locate(err)
	}
	return node, nil
}

func (d Document) parse() (node *tree.Node, err error) {
	defer func() {
		if recover() != nil {
			node, err = nil, &Error{Line: 1, Reason: "the YAML parser failed on this document"}
		}
	}()
	if d.budget == nil {
		return nil, &Error{Line: 1, Reason: fmt.Sprintf("the file has more than %d documents", maxDocuments)}
	}
	if len(d.Text) > maxDocumentSize {
		return nil, &Error{Line: 1, Reason: fmt.Sprintf("a document is over the limit of %d MiB", maxDocumentSize>>20)}
	}
	marks := countMarks(d.Text)
	if marks > maxMarks {
		return nil, &Error{Line: 1, Reason: fmt.Sprintf("a document has more than %d brackets, keys and items", maxMarks)}
	}
	d.budget.marks -= marks
	if d.budget.marks < 0 {
		return nil, &Error{Line: 1, Reason: fmt.Sprintf("the file has more than %d brackets, keys and items", maxFileMarks)}
	}
	if err := checkBrackets(d.Text); err != nil {
		return nil, err
	}
	tokens, comments := tokenize(d.Text)
	columns := byteColumns(d.Text, tokens)
	if tokens, err = prepare(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, err
	}
	if len(file.Docs) == 0 {
		return &tree.Node{}, nil
	}
	b := builder{linesBefore: d.LinesBefore, columns: columns, comments: comments, budget: &d.budget.aliased}
	node = b.node(file.Docs[0].Body)
	return node, b.err
}

// locate turns an error with a line of the document into one with a line of the file.
func (d Document) locate(err error) *Error {
	found := &Error{Line: 1, Reason: err.Error()}
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		// What follows a colon is quoted from the text.
		message, _, _ := strings.Cut(syntax.GetMessage(), ": ")
		found.Reason = "not valid YAML: " + message
		if at := syntax.GetToken(); at != nil {
			found.Line = at.Position.Line
		}
	} else if own, ok := errors.AsType[*Error](err); ok {
		found = own
	}
	found.Line += d.LinesBefore
	return found
}
