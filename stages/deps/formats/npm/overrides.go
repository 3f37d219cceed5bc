package npm

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// addNPMOverrides reads npm's overrides, whose maps nest, and in which "." stands for the parent itself.
// npm refuses an override that conflicts with a direct dependency, so one can only narrow it.
func addNPMOverrides(facts *dep.Facts, overrides *tree.Node, effect dep.Effect) {
	for _, field := range overrides.Entries() {
		if field.Key != "." {
			addNPMOverride(facts, field.Key, manifest.ScalarOrField(field.Value, "."), effect)
			addNPMOverrides(facts, field.Value, dep.Indirect)
		}
	}
}

// addYarnResolutions reads keys such as "name", "**/name" and "parent/@scope/name".
// Yarn 1 keeps a direct dependency that a resolution does not meet.
func addYarnResolutions(facts *dep.Facts, resolutions *tree.Node) {
	for _, field := range resolutions.Entries() {
		if isNPMComment(field.Key) {
			continue
		}
		steps := strings.Split(strings.TrimPrefix(field.Key, "**/"), "/")
		last := len(steps) - 1
		if last > 0 && strings.HasPrefix(steps[last-1], "@") {
			last--
		}
		effect := dep.Narrows
		if last > 0 {
			effect = dep.Indirect
		}
		addNPMOverride(facts, strings.Join(steps[last:], "/"), field.Value, effect)
	}
}

// addPNPMOverrides reads keys such as "name", "name@<2" and "parent@1>name".
func addPNPMOverrides(facts *dep.Facts, overrides *tree.Node) {
	for _, field := range overrides.Entries() {
		selector, effect := field.Key, dep.Replaces
		for i := 1; i < len(field.Key); i++ {
			// After these bytes, a ">" is an operator of a range.
			if field.Key[i] == '>' && !strings.ContainsAny(field.Key[i-1:i], " |@") {
				selector, effect = field.Key[i+1:], dep.Indirect
				break
			}
		}
		addNPMOverride(facts, selector, field.Value, effect)
	}
}

// addNPMOverride leaves out a value that removes the package ("-"), or repeats a range that is read elsewhere ("$name", "catalog:").
func addNPMOverride(facts *dep.Facts, selector string, value *tree.Node, effect dep.Effect) {
	name, versions := npmspec.Split(selector)
	text := cmp.Or(value.Text(), "*")
	spec := npmspec.Parse(name, text)
	_, inherits := npmspec.Catalog(text)
	if isNPMComment(selector) || spec.Local || inherits || text == "*" || text == "-" || text[0] == '$' {
		return
	}
	if versions != "" {
		effect = dep.Indirect
	}
	with := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.NPMPackage, Name: spec.Name}, Spec: spec.Range, Origin: spec.Origin}
	facts.AddOverride(tree.Token{Line: value.Line}, value.Token().Suffix(with.Spec), dep.Override{Of: name, With: with, Effect: effect})
}
