// Package tree is a parsed YAML, JSON or TOML document that remembers its lines.
// Every method accepts a nil node, so that lookups chain without checks.
package tree

// Kind is the shape of a node.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is one value.
type Node struct {
	Kind Kind
	// Column is where a scalar's Value starts, counted as Token counts.
	Column int32
	// Line is where the value starts.
	Line int
	// Value is a scalar's text, unquoted but otherwise as written: 1.10 stays "1.10".
	Value string
	// Comment is the text of a comment that follows a scalar on its line, without the "#".
	Comment string
	// Items are the elements of a list.
	Items []*Node
	// Fields are the entries of a map, in file order, each key once.
	Fields []Field
}

// Field is one entry of a map.
type Field struct {
	Key string
	// Line and Column are the key's, counted as Token counts.
	Line   int
	Column int32
	Value  *Node
}

// Get follows keys through nested maps. It returns nil when one is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.field(key)
	}
	return n
}

func (n *Node) field(key string) *Node {
	for _, field := range n.Entries() {
		if field.Key == key {
			return field.Value
		}
	}
	return nil
}

// Is reports whether the node exists and has this kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Text is a scalar's value, and empty for anything else.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.Value
}

// Elements are a list's items, and none for anything else.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Entries are a map's fields, and none for anything else.
func (n *Node) Entries() []Field {
	if n == nil {
		return nil
	}
	return n.Fields
}

// OneOrMany reads a value that may be written alone or as a list.
func (n *Node) OneOrMany() []*Node {
	if n == nil || n.Kind == Null || n.Kind == List {
		return n.Elements()
	}
	return []*Node{n}
}

// Texts are the values of a list's scalars.
func (n *Node) Texts() []string {
	var texts []string
	for _, item := range n.Elements() {
		if item.Is(Scalar) {
			texts = append(texts, item.Value)
		}
	}
	return texts
}
