package terraform

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// maxHCLSteps is how many expressions one value may draw on. It ends cycles, and values that double each other.
const maxHCLSteps = 1000

// maxHCLExpression bounds the bytes of an expression that is evaluated, and so its depth.
const maxHCLExpression = 32 << 10

// hclScope evaluates an expression, and only what that refers to. What it cannot know is cty.DynamicVal.
type hclScope struct {
	// lookup gives the value of root.name, such as var.region.
	lookup    func(root, name string) cty.Value
	functions map[string]function.Function
	steps     *int
}

// text evaluates a string. A missing or null one is empty, and known.
func (s hclScope) text(expr hcl.Expression) (text string, known bool) {
	if expr == nil {
		return "", true
	}
	*s.steps = 0
	return ctyText(s.value(expr))
}

func ctyText(value cty.Value) (text string, known bool) {
	value, err := convert.Convert(value, cty.String)
	if err != nil || !value.IsKnown() {
		return "", false
	}
	if value.IsNull() {
		return "", true
	}
	return value.AsString(), true
}

func (s hclScope) value(expr hcl.Expression) cty.Value {
	*s.steps++
	if expr == nil || *s.steps > maxHCLSteps || isCostly(expr) {
		return cty.DynamicVal
	}
	value, faults := expr.Value(&hcl.EvalContext{Variables: s.variables(expr), Functions: s.functions})
	if faults.HasErrors() || isLongText(value) {
		return cty.DynamicVal
	}
	return value
}

func (s hclScope) variables(expr hcl.Expression) map[string]cty.Value {
	used := map[string]map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		root := traversal.RootName()
		if used[root] == nil {
			used[root] = map[string]cty.Value{}
		}
		if len(traversal) > 1 {
			if step, ok := traversal[1].(hcl.TraverseAttr); ok {
				used[root][step.Name] = s.lookup(root, step.Name)
			}
		}
	}
	variables := map[string]cty.Value{}
	for root, names := range used {
		variables[root] = cty.ObjectVal(names)
		if len(names) == 0 {
			variables[root] = cty.DynamicVal
		}
	}
	return variables
}

func isLongText(value cty.Value) bool {
	return value.Type() == cty.String && value.IsKnown() && !value.IsNull() && len(value.AsString()) > manifest.MaxExpansion
}

// startsLocal reports whether a string begins as a path on the same machine, whatever follows.
func (s hclScope) startsLocal(expr hcl.Expression) bool {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok || len(template.Parts) == 0 {
		return false
	}
	if call, ok := template.Parts[0].(*hclsyntax.FunctionCallExpr); ok && call.Name == "find_in_parent_folders" {
		return true
	}
	start, _ := s.text(template.Parts[0])
	return address.IsLocal(start)
}
