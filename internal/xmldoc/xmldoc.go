// Package xmldoc reads XML into elements that remember where their values are. It never expands an entity that a file declares.
// Every method accepts a nil element, so that lookups chain without checks.
package xmldoc

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

// These bound the memory and the stack that one file can take.
const (
	maxElements = 1_000_000
	maxDepth    = 200
)

// Element is one element. Names have no namespace prefix.
type Element struct {
	Name string
	Line int
	// Value is the element's own text, without the space around it.
	Value      tree.Token
	Attributes []Attribute
	Children   []*Element
}

// Attribute is a name, and its value inside the quotes.
type Attribute struct {
	Name  string
	Value tree.Token
}

// Get follows the first child of each name. It returns nil when one is missing.
func (e *Element) Get(names ...string) *Element {
	for _, name := range names {
		children := e.All(name)
		if len(children) == 0 {
			return nil
		}
		e = children[0]
	}
	return e
}

// All lists the children with a name.
func (e *Element) All(name string) []*Element {
	var named []*Element
	for _, child := range e.Elements() {
		if child.Name == name {
			named = append(named, child)
		}
	}
	return named
}

// Elements lists all the children.
func (e *Element) Elements() []*Element {
	if e == nil {
		return nil
	}
	return e.Children
}

// Token is the element's own text.
func (e *Element) Token() tree.Token {
	if e == nil {
		return tree.Token{}
	}
	return e.Value
}

// Text is the element's own text.
func (e *Element) Text() string { return e.Token().Text }

// Attribute gives a value by its name in any case; the zero value for none.
func (e *Element) Attribute(name string) tree.Token {
	if e == nil {
		return tree.Token{}
	}
	for _, attribute := range e.Attributes {
		if strings.EqualFold(attribute.Name, name) {
			return attribute.Value
		}
	}
	return tree.Token{}
}

// Parse gives the root element of a text that has already been decoded, whatever encoding it declares.
func Parse(text string) (*Element, error) {
	// Old files hold Latin-1 in names and comments.
	text = strings.ToValidUTF8(text, "?")
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity // Maven knows these.
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	document := &Element{}
	open := []*Element{document}
	rest := tree.Whole(text)
	for count := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		length := len(rest.Text) - len(text) + int(decoder.InputOffset())
		written := rest.Slice(0, length)
		rest = rest.From(length)
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			count++
			if count > maxElements || len(open) > maxDepth {
				return nil, fmt.Errorf("it has more than %d elements, or more than %d levels", maxElements, maxDepth)
			}
			element := newElement(token, written)
			parent.Children = append(parent.Children, element)
			open = append(open, element)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.addText(string(token), written)
		}
	}
	if len(document.Children) != 1 {
		return nil, fmt.Errorf("it has %d root elements, where XML has one", len(document.Children))
	}
	return document.Children[0], nil
}

func newElement(start xml.StartElement, written tree.Token) *Element {
	element := &Element{Name: start.Name.Local, Line: written.Line, Value: tree.Token{Line: written.Line}}
	// The attributes come in the order in which they are written, and only their values are in quotes.
	for _, attribute := range start.Attr {
		var value tree.Token
		if at := strings.IndexAny(written.Text, `"'`); at >= 0 {
			value, written, _ = written.From(at + 1).Cut(written.Text[at : at+1])
		}
		element.Attributes = append(element.Attributes, Attribute{attribute.Name.Local, decoded(attribute.Value, value)})
	}
	return element
}

// addText keeps the place of a text that is in one piece.
func (e *Element) addText(text string, written tree.Token) {
	switch {
	case strings.TrimSpace(text) == "":
	case e.Value.Text == "":
		e.Value = decoded(text, written).TrimSpace()
	case len(e.Children) == 0:
		e.Value = tree.Token{Text: e.Value.Text + strings.TrimSpace(text), Line: e.Value.Line}
	}
}

// decoded has no column for a value that is written with escapes.
func decoded(value string, written tree.Token) tree.Token {
	if value == written.Text {
		return written
	}
	return tree.Token{Text: value, Line: written.Line}
}
