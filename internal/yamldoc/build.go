package yamldoc

import (
	"fmt"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/blastradius/blastradius/internal/tree"
)

// maxAliasedNodes bounds what aliases may add to a file, and so the time that any walk over it takes.
const maxAliasedNodes = 1_000_000

// builder turns one document's syntax into a tree. After a fault it keeps err and yields nulls.
type builder struct {
	linesBefore int
	columns     map[*token.Token]int32
	comments    map[int]string
	anchors     map[string]anchor
	// size counts the nodes so far, as if every alias were a copy.
	size   int
	budget *int
	err    error
}

type anchor struct {
	node *tree.Node
	size int
}

func (b *builder) node(from ast.Node) *tree.Node {
	if from == nil || b.err != nil {
		return &tree.Node{}
	}
	b.size++
	switch n := from.(type) {
	case *ast.MappingNode:
		return b.mapping(n, n.Values...)
	case *ast.MappingValueNode:
		return b.mapping(n, n)
	case *ast.MappingKeyNode:
		return b.node(n.Value)
	case *ast.SequenceNode:
		return b.list(n)
	case *ast.AnchorNode:
		return b.anchor(n)
	case *ast.AliasNode:
		return b.alias(n)
	case *ast.NullNode:
		return &tree.Node{Line: b.line(n)}
	case *ast.LiteralNode:
		return &tree.Node{Kind: tree.Scalar, Line: b.line(n) + 1, Value: n.Value.Value}
	default:
		t := n.GetToken()
		return &tree.Node{Kind: tree.Scalar, Line: b.line(n), Column: b.columns[t], Value: t.Value, Comment: b.comments[t.Position.Line]}
	}
}

func (b *builder) line(n ast.Node) int { return b.linesBefore + n.GetToken().Position.Line }

func (b *builder) list(n *ast.SequenceNode) *tree.Node {
	list := &tree.Node{Kind: tree.List, Line: b.line(n), Items: make([]*tree.Node, len(n.Values))}
	for i, item := range n.Values {
		list.Items[i] = b.node(item)
	}
	return list
}

func (b *builder) anchor(n *ast.AnchorNode) *tree.Node {
	before := b.size
	node := b.node(n.Value)
	if b.anchors == nil {
		b.anchors = map[string]anchor{}
	}
	b.anchors[n.Name.GetToken().Value] = anchor{node, b.size - before}
	return node
}

func (b *builder) alias(n *ast.AliasNode) *tree.Node {
	target, ok := b.anchors[n.Value.GetToken().Value]
	if !ok {
		return b.fail(n, "an alias names no earlier anchor")
	}
	b.size += target.size
	*b.budget -= target.size
	if *b.budget < 0 {
		return b.fail(n, fmt.Sprintf("aliases expand to more than %d values", maxAliasedNodes))
	}
	return target.node
}

func (b *builder) fail(at ast.Node, reason string) *tree.Node {
	b.err = &Error{Line: at.GetToken().Position.Line, Reason: reason}
	return &tree.Node{}
}

// mapping resolves "<<" as https://yaml.org/type/merge.html says: a map's own keys win, then the earlier source.
func (b *builder) mapping(n ast.Node, entries ...*ast.MappingValueNode) *tree.Node {
	fields, places := make([]tree.Field, 0, len(entries)), map[string]int{}
	put := func(field tree.Field, replace bool) {
		if at, seen := places[field.Key]; !seen {
			places[field.Key], fields = len(fields), append(fields, field)
		} else if replace {
			fields[at] = field
		}
	}
	for _, entry := range entries {
		key, value := b.keyText(entry.Key), b.node(entry.Value)
		if !entry.Key.IsMergeKey() {
			put(tree.Field{Key: key, Line: b.line(entry.Key), Column: b.columns[entry.Key.GetToken()], Value: value}, true)
			continue
		}
		for _, source := range value.OneOrMany() {
			for _, field := range source.Fields {
				put(field, false)
			}
		}
	}
	return &tree.Node{Kind: tree.Map, Line: b.line(n), Fields: fields}
}

func (b *builder) keyText(key ast.Node) string {
	switch key.(type) {
	case *ast.StringNode, *ast.NullNode:
		return key.GetToken().Value
	default:
		return b.node(key).Value
	}
}
