package tree

// arenaBlock is how many nodes or fields are allocated at once, at most.
const arenaBlock = 1024

// Arena allocates nodes in blocks, because a lockfile has tens of thousands.
// The zero value is ready to use.
type Arena struct {
	nodes  []Node
	fields []Field
	count  int
}

// New returns a node without children.
func (a *Arena) New(kind Kind, line int, value string) *Node {
	if len(a.nodes) == cap(a.nodes) {
		a.nodes = make([]Node, 0, nextBlock(cap(a.nodes)))
	}
	a.count++
	a.nodes = a.nodes[:len(a.nodes)+1]
	node := &a.nodes[len(a.nodes)-1]
	node.Kind, node.Line, node.Value = kind, line, value
	return node
}

// Scalar returns the node of a token.
func (a *Arena) Scalar(token Token) *Node {
	node := a.New(Scalar, token.Line, token.Text)
	node.Column = int32(token.Column)
	return node
}

// Copy returns a copy of the fields, so that the caller can reuse its slice.
func (a *Arena) Copy(fields []Field) []Field {
	if len(fields) > cap(a.fields)-len(a.fields) {
		a.fields = make([]Field, 0, max(len(fields), nextBlock(cap(a.fields))))
	}
	start := len(a.fields)
	a.fields = append(a.fields, fields...)
	return a.fields[start:len(a.fields):len(a.fields)]
}

func nextBlock(last int) int { return min(2*last+32, arenaBlock) }
