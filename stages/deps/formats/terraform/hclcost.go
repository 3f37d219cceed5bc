package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// isCostly finds what could run for hours: a few nested loops, or the digits of 1e999999999.
func isCostly(expr hcl.Expression) (found bool) {
	node, isNative := expr.(hclsyntax.Node)
	if span := expr.Range(); span.End.Byte-span.Start.Byte > maxHCLExpression {
		return true
	} else if !isNative {
		return isCostlyJSON(expr)
	}
	_ = hclsyntax.VisitAll(node, func(n hclsyntax.Node) hcl.Diagnostics {
		switch n := n.(type) {
		case *hclsyntax.ForExpr:
			found = true
		case *hclsyntax.LiteralValueExpr:
			found = found || isHugeNumber(n.Val)
		}
		return nil
	})
	return found
}

// isCostlyJSON looks into the strings of a JSON value, each of which is a template.
func isCostlyJSON(expr hcl.Expression) (found bool) {
	literal, _ := expr.Value(nil)
	_ = cty.Walk(literal, func(_ cty.Path, value cty.Value) (bool, error) {
		found = found || isHugeNumber(value)
		if !found && value.Type() == cty.String {
			text := value.AsString()
			found = nestsTooDeep(text)
			if !found {
				template, faults := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
				found = faults.HasErrors() || isCostly(template)
			}
		}
		return !found, nil
	})
	return found
}

func isHugeNumber(value cty.Value) bool {
	if value.Type() != cty.Number || !value.IsKnown() || value.IsNull() {
		return false
	}
	exponent := value.AsBigFloat().MantExp(nil)
	return max(exponent, -exponent) > 64
}

func nestsTooDeep(text string) bool {
	marks := 0
	for _, mark := range "{[(!-?" {
		marks += strings.Count(text, string(mark))
	}
	if marks <= maxHCLDepth {
		return false
	}
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	// Each open bracket has the depth at which its present expression began. Operators nest within that.
	depth, starts := 0, []int{0}
	for _, token := range tokens {
		switch last := len(starts) - 1; token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp:
			depth, starts = depth+1, append(starts, depth+1)
		case hclsyntax.TokenTemplateControl:
			// The body of an %{if} lies after its closing brace.
			depth, starts = depth+2, append(starts, depth+2)
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if last > 0 {
				depth, starts = starts[last]-1, starts[:last]
			}
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion:
			depth++
		case hclsyntax.TokenEqual, hclsyntax.TokenComma:
			depth = starts[last]
		}
		if depth > maxHCLDepth {
			return true
		}
	}
	return false
}
