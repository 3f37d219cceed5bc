package extract

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

// The parser recurses for each level of nesting, and a stack overflow ends the process.
// A file under smallHCL bytes cannot nest deep enough, and is spared the check.
const (
	maxHCLDepth = 2000
	smallHCL    = 32 << 10
)

// parseHCL gives as much of a body as could be read, beside an error. The body is never nil.
func parseHCL(file, text string) (hcl.Body, error) {
	var parsed *hcl.File
	var faults hcl.Diagnostics
	switch content := []byte(text); {
	case strings.HasSuffix(file, ".json") && !json.Valid(content):
		return hcl.EmptyBody(), errors.New("not valid JSON")
	case strings.HasSuffix(file, ".json"):
		parsed, faults = hcljson.Parse(content, file)
	case len(content) > smallHCL && nestsTooDeep(content):
		return hcl.EmptyBody(), fmt.Errorf("nested more than %d deep", maxHCLDepth)
	default:
		parsed, faults = hclsyntax.ParseConfig(content, file, hcl.InitialPos)
	}
	for _, fault := range faults {
		if fault.Severity == hcl.DiagError && fault.Subject != nil {
			return parsed.Body, fmt.Errorf("line %d: not valid HCL: %s", fault.Subject.Start.Line, strings.ToLower(fault.Summary))
		}
	}
	return parsed.Body, nil
}

func nestsTooDeep(content []byte) bool {
	tokens, _ := hclsyntax.LexConfig(content, "", hcl.InitialPos)
	brackets, operators := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			brackets++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			brackets = max(0, brackets-1)
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion:
			operators++
		case hclsyntax.TokenEqual:
			operators = 0
		}
		if brackets+operators > maxHCLDepth {
			return true
		}
	}
	return false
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

// hclLabelledAttribute finds an attribute in the block of a type that has this label.
func hclLabelledAttribute(body hcl.Body, kind, label, name string) hcl.Expression {
	for _, block := range hclBlocks(body, kind, 1) {
		if block.Labels[0] == label {
			return hclAttribute(block.Body, name)
		}
	}
	return nil
}

func hclLine(expr hcl.Expression) int { return expr.Range().Start.Line }

// opensHCLBlock reports, without parsing, whether some line may start a block or set an attribute of one of these names.
func opensHCLBlock(text string, names ...string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " \t")
		for _, name := range names {
			if rest, ok := strings.CutPrefix(line, name); ok && strings.IndexAny(rest, " \t\"{=") == 0 {
				return true
			}
		}
	}
	return false
}
