package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/blastradius/blastradius/internal/dep"
)

// variableType reads a type constraint. One that is missing or not valid accepts anything.
func variableType(expr hcl.Expression) dep.ValueType {
	if expr == nil {
		return dep.ValueType{}
	}
	// Terraform takes these two without an element type, which the library does not.
	switch hcl.ExprAsKeyword(expr) {
	case "list":
		return dep.ValueType{Shape: dep.ListShape}
	case "map":
		return dep.ValueType{Shape: dep.MapShape}
	}
	if hasCostlyDefault(expr) {
		return dep.ValueType{}
	}
	constraint, _, _ := typeexpr.TypeConstraintWithDefaults(expr)
	return valueType(constraint)
}

// hasCostlyDefault looks at the defaults of optional attributes, which the library evaluates.
func hasCostlyDefault(expr hcl.Expression) bool {
	native, isNative := expr.(hclsyntax.Expression)
	if !isNative {
		// JSON holds the constraint in a string.
		value, _ := expr.Value(nil)
		if value.Type() != cty.String || nestsTooDeep(value.AsString()) {
			return true
		}
		native, _ = hclsyntax.ParseExpression([]byte(value.AsString()), "", hcl.InitialPos)
	}
	found := false
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "optional" && len(call.Args) > 1 {
			found = found || isCostly(call.Args[1])
		}
		return nil
	})
	return found
}

func valueType(t cty.Type) dep.ValueType {
	switch {
	case t == cty.String:
		return dep.ValueType{Shape: dep.StringShape}
	case t == cty.Number:
		return dep.ValueType{Shape: dep.NumberShape}
	case t == cty.Bool:
		return dep.ValueType{Shape: dep.BoolShape}
	case t.IsListType() || t.IsSetType():
		return dep.ValueType{Shape: dep.ListShape, Element: new(valueType(t.ElementType()))}
	case t.IsTupleType():
		return dep.ValueType{Shape: dep.ListShape}
	case t.IsMapType():
		return dep.ValueType{Shape: dep.MapShape, Element: new(valueType(t.ElementType()))}
	case t.IsObjectType():
		object := dep.ValueType{Shape: dep.MapShape, Attributes: map[string]dep.ValueType{}}
		for name, attributeType := range t.AttributeTypes() {
			attribute := valueType(attributeType)
			attribute.Optional = t.AttributeOptional(name)
			object.Attributes[name] = attribute
		}
		return object
	default:
		return dep.ValueType{}
	}
}

// hclShape is the shape of a literal. Nothing is evaluated that could take long.
func hclShape(expr hcl.Expression) dep.Shape {
	if items, notList := hcl.ExprList(expr); !notList.HasErrors() {
		if len(items) == 0 {
			return dep.EmptyListShape
		}
		return dep.ListShape
	}
	if pairs, notObject := hcl.ExprMap(expr); !notObject.HasErrors() {
		if len(pairs) == 0 {
			return dep.EmptyMapShape
		}
		return dep.MapShape
	}
	template, isTemplate := expr.(*hclsyntax.TemplateExpr)
	_, isLiteral := expr.(*hclsyntax.LiteralValueExpr)
	_, isNative := expr.(hclsyntax.Expression)
	if isNative && !isLiteral && (!isTemplate || !template.IsStringLiteral()) {
		return dep.AnyShape
	}
	value, _ := expr.Value(nil)
	if value.IsNull() {
		return dep.NullShape
	}
	if value.Type() == cty.Number {
		return dep.NumberShape
	}
	text, isKnown := ctyText(value)
	if !isKnown || strings.Contains(text, "${") {
		return dep.AnyShape
	}
	return dep.ScalarShape(text)
}

// shapeStub is a tiny expression with the shape of an argument's value, which spares parsing the value itself.
func shapeStub(argument string) string {
	const computed = "x"
	_, value, _ := strings.Cut(argument, "=")
	value = strings.TrimSpace(value)
	length := literalLength(value)
	rest := strings.TrimSpace(value[length:])
	if length == 0 || rest != "" && !isHCLComment(rest) {
		return computed
	}
	literal := value[:length]
	inner := strings.TrimSpace(literal[1:max(1, length-1)])
	first := literal[0]
	switch {
	case (first == '[' || first == '{') && inner == "":
		return string([]byte{first, literal[length-1]})
	case first == '[':
		return "[x]"
	case first == '{':
		return "{x=x}"
	case literal == "null":
		return literal
	case first != '"':
		inner = literal
	case strings.Contains(inner, "{"):
		return computed
	}
	switch shape := dep.ScalarShape(inner); {
	case shape == dep.NumberShape:
		return "0"
	case shape == dep.BoolShape:
		return "true"
	case first == '"':
		return `"x"`
	default:
		return computed
	}
}

// literalLength measures the brackets, string or word that a value starts with. More may follow, as in [a, b][0].
func literalLength(value string) int {
	if strings.IndexAny(value, `"[{`) != 0 {
		return len(value) - len(strings.TrimLeft(value, "abcdefghijklmnopqrstuvwxyz0123456789.-"))
	}
	if end, ok := hclScan(value, true); ok {
		return end
	}
	return 0
}
