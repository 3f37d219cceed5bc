// Package tomldoc reads TOML into a tree that remembers its lines.
package tomldoc

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/blastradius/blastradius/internal/tree"
)

// Parse reads a TOML document. Its root is a map, even when the text is empty.
func Parse(text string) (*tree.Node, error) {
	// The library builds a whole array or dotted key before the arena can count its values.
	if len(text) > tree.MaxValues && countMarks(text) > tree.MaxValues {
		return nil, tree.ErrTooManyValues
	}
	b := builder{lines: tree.Lines{Text: text}, wide: map[*tree.Node]map[string]*tree.Node{}}
	root, err := b.document([]byte(text))
	if err != nil {
		return nil, cmp.Or(tree.Conflict(text), err)
	}
	return root, nil
}

// countMarks estimates the library's nodes. Most dots are in versions and addresses, so they count for half.
func countMarks(text string) int {
	return strings.Count(text, ",") + strings.Count(text, "]") + strings.Count(text, "}") + strings.Count(text, ".")/2
}

// wideTable is the number of keys from which a table is searched through an index.
const wideTable = 32

type builder struct {
	lines tree.Lines
	arena tree.Arena
	wide  map[*tree.Node]map[string]*tree.Node
}

func (b *builder) document(data []byte) (*tree.Node, error) {
	var parser unstable.Parser
	parser.Reset(data)
	root := b.arena.New(tree.Map, 1, "")
	table := root
	for parser.NextExpression() {
		var err error
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			err = b.assign(table, expression)
		} else {
			table, err = b.header(root, expression)
		}
		if err != nil {
			return nil, err
		}
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		return nil, b.explain(syntax, data)
	}
	return root, parser.Error()
}

func (b *builder) explain(syntax *unstable.ParserError, data []byte) error {
	// The highlight is a part of data, so their capacities differ by its offset.
	offset := cap(data) - cap(syntax.Highlight)
	if offset+len(syntax.Highlight) >= len(data) {
		return fmt.Errorf("line %d: the TOML ends early: the file is truncated (%w)", b.lines.At(len(data)-1), syntax)
	}
	return fmt.Errorf("line %d: not valid TOML: %w", b.lines.At(offset), syntax)
}

// header opens the table that a [table] or [[array]] line names.
func (b *builder) header(root *tree.Node, expression *unstable.Node) (*tree.Node, error) {
	parent, field, err := b.locate(root, expression)
	if err != nil {
		return nil, err
	}
	if expression.Kind == unstable.Table {
		return b.child(parent, field, tree.Map)
	}
	list, err := b.child(parent, field, tree.List)
	if err != nil {
		return nil, err
	}
	table := b.arena.New(tree.Map, field.Line, "")
	list.Items = append(list.Items, table)
	return table, nil
}

func (b *builder) assign(table *tree.Node, pair *unstable.Node) error {
	parent, field, err := b.locate(table, pair)
	if err != nil {
		return err
	}
	if b.find(parent, field.Key) != nil {
		return redefined(field)
	}
	field.Value, err = b.value(pair.Value(), field.Line)
	b.add(parent, field)
	return err
}

// locate follows a dotted key to its last part, and returns that with the table it belongs in.
func (b *builder) locate(table *tree.Node, expression *unstable.Node) (_ *tree.Node, field tree.Field, err error) {
	for key := expression.Key(); key.Next() && err == nil; {
		field = tree.NewField(b.token(key.Node(), 0), nil)
		if b.arena.Full() {
			return nil, field, tree.ErrTooManyValues
		}
		if key.IsLast() {
			break
		}
		if items := b.find(table, field.Key).Elements(); len(items) > 0 && items[len(items)-1].Is(tree.Map) {
			table = items[len(items)-1]
		} else {
			table, err = b.child(table, field, tree.Map)
		}
	}
	return table, field, err
}

// child returns the table or array under a key, and makes it when it is new.
func (b *builder) child(table *tree.Node, field tree.Field, kind tree.Kind) (*tree.Node, error) {
	field.Value = b.find(table, field.Key)
	if field.Value == nil {
		field.Value = b.arena.New(kind, field.Line, "")
		b.add(table, field)
	}
	if !field.Value.Is(kind) {
		return nil, redefined(field)
	}
	return field.Value, nil
}

func redefined(field tree.Field) error {
	return fmt.Errorf("line %d: not valid TOML: %q is defined twice", field.Line, field.Key)
}

func (b *builder) find(table *tree.Node, key string) *tree.Node {
	if len(table.Fields) < wideTable {
		return table.Get(key)
	}
	index := b.wide[table]
	if index == nil {
		index = map[string]*tree.Node{}
		b.wide[table] = index
	}
	for _, field := range table.Fields[len(index):] {
		index[field.Key] = field.Value
	}
	return index[key]
}

func (b *builder) add(table *tree.Node, field tree.Field) {
	if table.Fields == nil {
		table.Fields = make([]tree.Field, 0, 4)
	}
	table.Fields = append(table.Fields, field)
}

// value converts a value. line stands in for the kinds to which the library gives no position.
func (b *builder) value(value *unstable.Node, line int) (node *tree.Node, err error) {
	if value.Raw.Length > 0 {
		line = b.lines.At(int(value.Raw.Offset))
	}
	switch value.Kind {
	case unstable.Array:
		node = b.arena.New(tree.List, line, "")
		for items := value.Children(); items.Next() && err == nil; {
			var item *tree.Node
			item, err = b.value(items.Node(), line)
			node.Items = append(node.Items, item)
		}
	case unstable.InlineTable:
		node = b.arena.New(tree.Map, line, "")
		for pairs := value.Children(); pairs.Next() && err == nil; {
			err = b.assign(node, pairs.Node())
		}
	default:
		node = b.arena.Scalar(b.token(value, line))
	}
	return node, err
}

// token returns a part of the source where it can, so that most values cost no allocation.
func (b *builder) token(node *unstable.Node, line int) tree.Token {
	if node.Raw.Length == 0 {
		return tree.Token{Text: string(node.Data), Line: line}
	}
	raw := b.lines.Token(int(node.Raw.Offset), int(node.Raw.Offset+node.Raw.Length))
	// A string has as many quotes after it as before it.
	if quotes := (len(raw.Text) - len(node.Data)) / 2; quotes >= 0 && raw.Text[quotes:len(raw.Text)-quotes] == string(node.Data) {
		return raw.Slice(quotes, len(raw.Text)-quotes)
	}
	return tree.Token{Text: string(node.Data), Line: raw.Line}
}
