package manifest

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

// KeysOf gives a mention of one kind for each key of a map.
func KeysOf(node *tree.Node, kind dep.MemberKind) []dep.Mention {
	var keys []dep.Mention
	for _, field := range node.Entries() {
		keys = append(keys, dep.Mention{Kind: kind, Name: field.Key, Line: field.Line, Shape: ShapeOf(field.Value)})
	}
	return keys
}

// AddMember records a member that the source file offers or asks for.
func AddMember(facts *dep.Facts, source dep.Source, member dep.Member) {
	member.File = source.Path
	facts.Members = append(facts.Members, member)
}

// ShapeOf is the shape of a value as it is written.
func ShapeOf(value *tree.Node) dep.Shape {
	switch {
	case value.Is(tree.List) && len(value.Items) == 0:
		return dep.EmptyListShape
	case value.Is(tree.List):
		return dep.ListShape
	case value.Is(tree.Map) && len(value.Fields) == 0:
		return dep.EmptyMapShape
	case value.Is(tree.Map):
		return dep.MapShape
	case !value.Is(tree.Scalar):
		return dep.NullShape
	case IsTemplated(value.Value):
		return dep.AnyShape
	default:
		return dep.ScalarShape(value.Value)
	}
}

// InputType reads the type of an input of a reusable workflow or of GitLab CI. The default is a string.
func InputType(input *tree.Node) dep.ValueType {
	shapes := map[string]dep.Shape{"": dep.StringShape, "string": dep.StringShape, "number": dep.NumberShape, "boolean": dep.BoolShape, "array": dep.ListShape}
	return dep.ValueType{Shape: shapes[input.Get("type").Text()]}
}
