package terraform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/tree"
)

// The parser recurses for each level of nesting, and a stack overflow ends the process.
// Its tokens take a hundred bytes each, before the depth can be known.
const (
	maxHCLDepth = 500
	maxHCLSize  = 1 << 20
)

// parseHCL gives as much of a body as could be read, beside an error. The body is never nil.
// It may lack the blocks and attributes that are not wanted.
func parseHCL(file, text string, wanted func(name, item string) bool) (hcl.Body, error) {
	if strings.HasSuffix(file, ".json") {
		if _, err := jsondoc.Parse(text); err != nil {
			return hcl.EmptyBody(), err
		}
		return hclBody(hcljson.Parse([]byte(text), file))
	}
	switch text = strings.TrimRight(narrowHCL(text, wanted), "\n"); {
	case text == "":
		return hcl.EmptyBody(), nil
	case len(text) > maxHCLSize:
		return hcl.EmptyBody(), fmt.Errorf("the blocks that may name dependencies are over the limit of %d MiB", maxHCLSize>>20)
	case nestsTooDeep(text):
		return hcl.EmptyBody(), fmt.Errorf("nested more than %d deep", maxHCLDepth)
	default:
		return hclBody(hclsyntax.ParseConfig([]byte(text+"\n"), file, hcl.InitialPos))
	}
}

// hclBody leaves out a fault's detail, which quotes the text.
func hclBody(parsed *hcl.File, faults hcl.Diagnostics) (hcl.Body, error) {
	for _, fault := range faults {
		if fault.Severity == hcl.DiagError && fault.Subject != nil {
			return parsed.Body, fmt.Errorf("line %d: not valid HCL: %s", fault.Subject.Start.Line, strings.ToLower(fault.Summary))
		}
	}
	return parsed.Body, nil
}

// hclBlocks are the blocks of one type that have so many labels.
func hclBlocks(body hcl.Body, kind string, labels int) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind, LabelNames: make([]string, labels)}}})
	return content.Blocks
}

// hclAttribute is nil when the body does not set it.
func hclAttribute(body hcl.Body, name string) hcl.Expression {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if attribute := content.Attributes[name]; attribute != nil {
		return attribute.Expr
	}
	return nil
}

// hclBlockAttribute finds an attribute in any unlabelled block of a type, such as locals.
func hclBlockAttribute(body hcl.Body, kind, name string) hcl.Expression {
	for _, block := range hclBlocks(body, kind, 0) {
		if expr := hclAttribute(block.Body, name); expr != nil {
			return expr
		}
	}
	return nil
}

// hclLabelledAttributes gives one attribute of each block of a type, by the block's label.
func hclLabelledAttributes(body hcl.Body, kind, name string) map[string]hcl.Expression {
	attributes := map[string]hcl.Expression{}
	for _, block := range slices.Backward(hclBlocks(body, kind, 1)) {
		attributes[block.Labels[0]] = hclAttribute(block.Body, name)
	}
	return attributes
}

// hclLocals gives the attributes of all the locals blocks.
func hclLocals(body hcl.Body) map[string]hcl.Expression {
	locals := map[string]hcl.Expression{}
	for _, block := range hclBlocks(body, "locals", 0) {
		attributes, _ := block.Body.JustAttributes()
		for name, attribute := range attributes {
			locals[name] = attribute.Expr
		}
	}
	return locals
}

func hclLine(expr hcl.Expression) int { return expr.Range().Start.Line }

// hclToken is the text of a quoted string that has no interpolation. Any other expression gives its line alone.
func hclToken(facts *dep.Facts, expr hcl.Expression) tree.Token {
	if expr == nil {
		return tree.Token{}
	}
	// Evaluating anything but a literal could take any amount of time.
	template, isTemplate := expr.(*hclsyntax.TemplateExpr)
	_, isNative := expr.(hclsyntax.Expression)
	if isNative && (!isTemplate || !template.IsStringLiteral()) {
		return tree.Token{Line: hclLine(expr)}
	}
	if literal, faults := expr.Value(nil); !faults.HasErrors() {
		if text, ok := ctyText(literal); ok {
			return hclString(facts, expr.Range().Start, text)
		}
	}
	return tree.Token{Line: hclLine(expr)}
}

// hclString places the text of a string that opens at a position. The library's columns count characters.
func hclString(facts *dep.Facts, opening hcl.Pos, text string) tree.Token {
	const maxColumn = 16 << 10 // It keeps minified JSON from taking quadratic time.
	characters := 0
	for offset := range facts.Locator.LineText(opening.Line) {
		characters++
		if characters == opening.Column+1 {
			return tree.Token{Text: text, Line: opening.Line, Column: offset + 1}
		}
		if opening.Column > maxColumn {
			break
		}
	}
	return tree.Token{Line: opening.Line}
}

// hclItems are those of a list, or the expression itself when it is computed.
func hclItems(list hcl.Expression) []hcl.Expression {
	if list == nil {
		return nil
	}
	if items, notList := hcl.ExprList(list); !notList.HasErrors() {
		return items
	}
	return []hcl.Expression{list}
}

// hclField is nil unless the expression is an object with this key.
func hclField(object hcl.Expression, name string) hcl.Expression {
	pairs, _ := hcl.ExprMap(object)
	for _, pair := range pairs {
		key, _ := pair.Key.Value(nil)
		if text, _ := ctyText(key); text == name {
			return pair.Value
		}
	}
	return nil
}

// heredocText is what stands between the markers, as written; empty for any other expression.
func heredocText(lines []string, expr hcl.Expression) string {
	first, last := hclLine(expr), min(expr.Range().End.Line, len(lines))
	if last <= first || !strings.Contains(lines[first-1], "<<") {
		return ""
	}
	return strings.Join(lines[first:last-1], "\n") + "\n"
}
