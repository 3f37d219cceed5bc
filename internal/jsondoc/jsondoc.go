// Package jsondoc reads JSON, with comments and trailing commas, into a tree that remembers its lines.
package jsondoc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/blastradius/blastradius/internal/tree"
)

const maxDepth = 200

// Parse reads one JSON value. Of two equal keys the last wins, as it does for npm.
func Parse(text string) (*tree.Node, error) { return ParseWithout(text, nil) }

// ParseWithout is Parse that leaves some fields out of the tree. Their syntax is still checked.
func ParseWithout(text string, unread tree.Unread) (*tree.Node, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the file is empty")
	}
	// Counting first spares the memory of a tree that would be given up.
	if len(text) > tree.MaxValues && strings.Count(text, ",") > tree.MaxValues {
		return nil, tree.ErrTooManyValues
	}
	// Blanking comments and trailing commas moves no offset. Large files rarely need it.
	data := []byte(text)
	root, err := parse(text, data, unread)
	if err != nil && !errors.Is(err, tree.ErrTooManyValues) {
		blankExtensions(data)
		root, err = parse(text, data, unread)
	}
	if err != nil {
		return nil, cmp.Or(tree.Conflict(text), err)
	}
	return root, nil
}

type parser struct {
	tokens *jsontext.Decoder
	lines  tree.Lines
	arena  tree.Arena
	unread tree.Unread
	// section is the key of the root's field that is being read.
	section string
	// open holds the fields of the objects that have not ended yet.
	open []tree.Field
}

func parse(text string, data []byte, unread tree.Unread) (*tree.Node, error) {
	p := parser{
		tokens: jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)),
		lines:  tree.Lines{Text: text},
		unread: unread,
	}
	root, err := p.value()
	if err != nil {
		return nil, p.explain(err)
	}
	if _, err := p.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("line %d: text follows the end of the JSON value", p.line())
	}
	return root, nil
}

func (p *parser) line() int { return p.lines.At(int(p.tokens.InputOffset())) }

func (p *parser) explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return fmt.Errorf("line %d: the JSON ends early: the file is truncated", p.lines.At(len(p.lines.Text)-1))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d: not valid JSON: %w", p.lines.At(int(syntax.ByteOffset)), syntax.Err)
	}
	return fmt.Errorf("line %d: %w", p.line(), err)
}

func (p *parser) value() (*tree.Node, error) {
	if p.arena.Full() {
		return nil, tree.ErrTooManyValues
	}
	switch p.tokens.PeekKind() {
	case '{':
		return p.container(tree.Map, '}')
	case '[':
		return p.container(tree.List, ']')
	case 'n':
		_, err := p.tokens.ReadToken()
		return p.arena.New(tree.Null, p.line(), ""), err
	default:
		token, err := p.scalar()
		return p.arena.Scalar(token), err
	}
}

// scalar returns a part of the source where it can, so that most values cost no allocation.
func (p *parser) scalar() (tree.Token, error) {
	raw, err := p.tokens.ReadValue()
	if err != nil {
		return tree.Token{}, err
	}
	end := int(p.tokens.InputOffset())
	if raw[0] != '"' {
		return p.lines.Token(end-len(raw), end), nil
	}
	token := p.lines.Token(end-len(raw)+1, end-1)
	if strings.Contains(token.Text, `\`) {
		// The only error left is invalid UTF-8, which comes back as U+FFFD.
		unquoted, _ := jsontext.AppendUnquote(nil, raw)
		token = tree.Token{Text: string(unquoted), Line: token.Line}
	}
	return token, nil
}

func (p *parser) container(kind tree.Kind, closer jsontext.Kind) (*tree.Node, error) {
	if p.tokens.StackDepth() >= maxDepth {
		return nil, fmt.Errorf("nested deeper than %d levels", maxDepth)
	}
	if _, err := p.tokens.ReadToken(); err != nil {
		return nil, err
	}
	node, start := p.arena.New(kind, p.line(), ""), len(p.open)
	for p.tokens.PeekKind() != closer {
		if err := p.member(node); err != nil {
			return nil, err
		}
	}
	node.Fields, p.open = p.arena.Copy(lastWins(p.open[start:])), p.open[:start]
	_, err := p.tokens.ReadToken()
	return node, err
}

func (p *parser) member(parent *tree.Node) error {
	if parent.Kind == tree.List {
		item, err := p.value()
		parent.Items = append(parent.Items, item)
		return err
	}
	key, err := p.scalar()
	if err != nil {
		return err
	}
	switch depth := p.tokens.StackDepth(); {
	case depth == 1:
		p.section = key.Text
	case depth == 3 && p.unread != nil && p.unread(p.section, key.Text):
		return p.tokens.SkipValue()
	}
	value, err := p.value()
	p.open = append(p.open, tree.NewField(key, value))
	return err
}

// lastWins drops, in place, each field whose key comes again.
func lastWins(fields []tree.Field) []tree.Field {
	if len(fields) < 16 && !repeatsKey(fields) {
		return fields
	}
	last := make(map[string]*tree.Node, len(fields))
	for _, field := range fields {
		last[field.Key] = field.Value
	}
	return slices.DeleteFunc(fields, func(field tree.Field) bool { return last[field.Key] != field.Value })
}

func repeatsKey(fields []tree.Field) bool {
	for i, field := range fields {
		if slices.ContainsFunc(fields[:i], func(earlier tree.Field) bool { return earlier.Key == field.Key }) {
			return true
		}
	}
	return false
}
