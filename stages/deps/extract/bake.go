package extract

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/blastradius/blastradius/internal/dep"
)

func isBakeFile(file string) bool {
	return strings.Contains(file, "docker-bake") && (strings.HasSuffix(file, ".hcl") || strings.HasSuffix(file, ".json"))
}

// parseBake reads the images that the targets of a Docker Bake file are tagged as.
func parseBake(source dep.Source, facts *dep.Facts) error {
	body, err := parseHCL(source.Path, source.Text, func(name, _ string) bool { return name == "variable" || name == "target" })
	text := func(expr hcl.Expression) string { return bakeText(body, expr, 0) }
	for _, target := range hclBlocks(body, "target", 1) {
		from := build{context: path.Join(path.Dir(source.Path), text(bakeAttribute(body, target, "context")))}
		if dockerfile := text(bakeAttribute(body, target, "dockerfile")); dockerfile != "" {
			from.dockerfile = path.Join(from.context, dockerfile)
		}
		for _, tag := range hclItems(hclAttribute(target.Body, "tags")) {
			addPush(facts, hclLine(tag), text(tag), from)
		}
	}
	return err
}

// bakeAttribute looks in the target, then in those that it inherits from directly.
func bakeAttribute(file hcl.Body, target *hcl.Block, name string) hcl.Expression {
	expr := hclAttribute(target.Body, name)
	for _, parent := range hclItems(hclAttribute(target.Body, "inherits")) {
		if expr == nil {
			expr = hclLabelledAttribute(file, "target", bakeText(file, parent, 0), name)
		}
	}
	return expr
}

// bakeText evaluates a string with the defaults of the file's variables. What it cannot know is marked as unset.
func bakeText(file hcl.Body, expr hcl.Expression, depth int) string {
	const deepest, mostVariables = 3, 8
	if expr == nil {
		return ""
	}
	if depth > deepest || isCostly(expr) || len(expr.Variables()) > mostVariables {
		return unset("an expression")
	}
	values := map[string]cty.Value{}
	for _, used := range expr.Variables() {
		value := unset(used.RootName())
		if fallback := hclLabelledAttribute(file, "variable", used.RootName(), "default"); fallback != nil {
			value = bakeText(file, fallback, depth+1)
		}
		values[used.RootName()] = cty.StringVal(value)
	}
	value, faults := expr.Value(&hcl.EvalContext{Variables: values})
	if text, known := ctyText(value); known && !faults.HasErrors() && len(text) < maxExpansion {
		return text
	}
	return unset("an expression")
}
