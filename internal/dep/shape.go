package dep

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Shape is the kind of a value, without its content. The index stores the numbers.
type Shape uint8

// The shapes. Only a caller's value can be null or empty.
const (
	// AnyShape is a value that is computed, or a type that takes all values.
	AnyShape Shape = iota
	StringShape
	NumberShape
	BoolShape
	ListShape
	MapShape
	NullShape
	EmptyListShape
	EmptyMapShape
)

// ScalarShape tells numbers and booleans from other text. Quotes do not count, because the platforms convert "3" to 3.
func ScalarShape(text string) Shape {
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return BoolShape
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return NumberShape
	}
	return StringShape
}

// ValueType is what an input accepts. The zero value accepts anything.
type ValueType struct {
	Shape Shape `json:",omitempty"`
	// Element is the type of a list's or a map's elements; nil for any.
	Element *ValueType `json:",omitempty"`
	// Attributes make a map an object.
	Attributes map[string]ValueType `json:",omitempty"`
	// Optional marks an attribute that may be left out.
	Optional bool `json:",omitempty"`
}

// Brief names the type without an object's attributes, such as "list of object".
func (t ValueType) Brief() string {
	name := [...]string{"any", "string", "number", "bool", "list", "map"}[t.Shape]
	switch {
	case len(t.Attributes) > 0:
		return "object"
	case t.Element != nil:
		return name + " of " + t.Element.Brief()
	default:
		return name
	}
}

// AttributeNames are sorted.
func (t ValueType) AttributeNames() []string { return slices.Sorted(maps.Keys(t.Attributes)) }
