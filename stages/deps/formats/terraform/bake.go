package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func isBakeFile(file string) bool {
	return strings.Contains(file, "docker-bake") && (strings.HasSuffix(file, ".hcl") || strings.HasSuffix(file, ".json"))
}

// parseBake reads the images that the targets of a Docker Bake file are tagged as.
func parseBake(source dep.Source, facts *dep.Facts) error {
	body, err := parseHCL(source.Path, source.Text, func(name, _ string) bool { return name == "variable" || name == "target" })
	defaults := bakeVariables(hclLabelledAttributes(body, "variable", "default"))
	contexts, dockerfiles := hclLabelledAttributes(body, "target", "context"), hclLabelledAttributes(body, "target", "dockerfile")
	stages := hclLabelledAttributes(body, "target", "target")
	for _, target := range hclBlocks(body, "target", 1) {
		from := images.Build{Declared: true, Context: path.Join(path.Dir(source.Path), defaults.inherited(target, contexts))}
		from.Target = defaults.inherited(target, stages)
		if dockerfile := defaults.inherited(target, dockerfiles); dockerfile != "" {
			from.Dockerfile = path.Join(from.Context, dockerfile)
		}
		for _, tag := range hclItems(hclAttribute(target.Body, "tags")) {
			images.AddPush(facts, hclLine(tag), defaults.text(tag, 0), from)
		}
	}
	return err
}

// bakeVariables are the defaults of a file's variables.
type bakeVariables map[string]hcl.Expression

// inherited takes a setting from the target, else from those that it inherits from directly, of which the last wins.
func (v bakeVariables) inherited(target *hcl.Block, byTarget map[string]hcl.Expression) string {
	expr := byTarget[target.Labels[0]]
	for _, parent := range slices.Backward(hclItems(hclAttribute(target.Body, "inherits"))) {
		if expr == nil {
			expr = byTarget[v.text(parent, 0)]
		}
	}
	return v.text(expr, 0)
}

// text evaluates a string. What it cannot know is marked as unset.
func (v bakeVariables) text(expr hcl.Expression, depth int) string {
	const deepest, mostVariables = 3, 8
	if expr == nil {
		return ""
	}
	if depth > deepest || isCostly(expr) || len(expr.Variables()) > mostVariables {
		return manifest.Unset("an expression")
	}
	values := map[string]cty.Value{}
	for _, used := range expr.Variables() {
		value := manifest.Unset(used.RootName())
		if fallback := v[used.RootName()]; fallback != nil {
			value = v.text(fallback, depth+1)
		}
		values[used.RootName()] = cty.StringVal(value)
	}
	value, faults := expr.Value(&hcl.EvalContext{Variables: values})
	if text, known := ctyText(value); known && !faults.HasErrors() && len(text) < manifest.MaxExpansion {
		return text
	}
	return manifest.Unset("an expression")
}
