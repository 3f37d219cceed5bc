package extract

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// maxHCLSteps is how many expressions one value may draw on. It ends cycles, and values that double each other.
const maxHCLSteps = 1000

// hclScope evaluates an expression, and only what that refers to. What it cannot know is cty.DynamicVal.
type hclScope struct {
	// lookup gives the value of root.name, such as var.region.
	lookup    func(root, name string) cty.Value
	functions map[string]function.Function
	steps     *int
}

func hclFunctions() map[string]function.Function {
	return map[string]function.Function{
		"coalesce": stdlib.CoalesceFunc, "join": stdlib.JoinFunc, "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc,
		"merge": stdlib.MergeFunc, "format": stdlib.FormatFunc, "trimprefix": stdlib.TrimPrefixFunc,
		"trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc,
	}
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
	if *s.steps++; expr == nil || *s.steps > maxHCLSteps || hasLoop(expr) {
		return cty.DynamicVal
	}
	value, faults := expr.Value(&hcl.EvalContext{Variables: s.variables(expr), Functions: s.functions})
	if faults.HasErrors() || value.Type() == cty.String && value.IsKnown() && !value.IsNull() && len(value.AsString()) > maxExpansion {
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
		if variables[root] = cty.ObjectVal(names); len(names) == 0 {
			variables[root] = cty.DynamicVal
		}
	}
	return variables
}

// hasLoop finds a for expression, of which a few nested ones would run for hours.
func hasLoop(expr hcl.Expression) (found bool) {
	if node, ok := expr.(hclsyntax.Node); ok {
		_ = hclsyntax.VisitAll(node, func(n hclsyntax.Node) hcl.Diagnostics {
			_, isLoop := n.(*hclsyntax.ForExpr)
			found = found || isLoop
			return nil
		})
	}
	return found
}

// literalPrefix is the text of a string before its first interpolation.
func literalPrefix(expr hcl.Expression) string {
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && len(template.Parts) > 0 {
		value, _ := template.Parts[0].Value(nil)
		text, _ := ctyText(value)
		return text
	}
	return ""
}
