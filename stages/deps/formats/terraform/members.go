package terraform

import (
	"cmp"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// ParseMembers reads the variables, outputs and providers of one file of a module, and its calls of local modules.
func ParseMembers(source dep.Source, facts *dep.Facts) error {
	manifest.AddMember(facts, source, dep.Member{Kind: dep.Entry, Line: 1})
	body, err := parseHCL(source.Path, source.Text, func(name, _ string) bool { return name == "variable" || name == "output" })
	for _, variable := range hclBlocks(body, "variable", 1) {
		required := hclAttribute(variable.Body, "default") == nil
		manifest.AddMember(facts, source, dep.Member{
			Kind: dep.Input, Name: variable.Labels[0], Line: variable.DefRange.Start.Line,
			Required: required, Type: variableType(hclAttribute(variable.Body, "type")),
		})
	}
	for _, output := range hclBlocks(body, "output", 1) {
		manifest.AddMember(facts, source, dep.Member{Kind: dep.Output, Name: output.Labels[0], Line: output.DefRange.Start.Line})
	}
	var used dep.Facts
	err = cmp.Or(err, parseTerraform(source, &used))
	facts.Locals, facts.Reads = used.Locals, used.Reads
	for _, ref := range used.References {
		if ref.Type == ecosystem.TerraformProvider {
			manifest.AddMember(facts, source, dep.Member{Kind: dep.Provider, Name: ref.Canonical().Name, Line: ref.Span.Line, Spec: ref.Spec})
		}
	}
	return err
}
