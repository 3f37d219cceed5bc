package python

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// addOverrides reads the tables in which uv and PDM change what other requirements ask for.
func (p pyproject) addOverrides(root *tree.Node) {
	p.addOverrideList(p.uv.Get("override-dependencies"), dep.Replaces)
	p.addOverrideList(p.uv.Get("constraint-dependencies"), dep.Narrows)
	for _, field := range root.Get("tool", "pdm", "resolution", "overrides").Entries() {
		spec := field.Value.Text()
		if strings.Contains(spec, "://") {
			spec = " @ " + spec
		} else if strings.IndexAny(spec, "<>=!~") != 0 {
			spec = "==" + spec
		}
		p.addOverride(tree.Token{Text: field.Key + spec, Line: field.Line}, dep.Replaces)
	}
}

func (p pyproject) addOverrideList(list *tree.Node, effect dep.Effect) {
	for _, item := range list.OneOrMany() {
		p.addOverride(item.Token(), effect)
	}
}

func (p pyproject) addOverride(written tree.Token, effect dep.Effect) {
	ref, ok := parsePEP508(written.Text, dep.Production)
	if !ok {
		p.facts.Unlocked(written.Line, notARequirement)
		return
	}
	// A constraint with a marker leaves the range as it is on other platforms.
	if effect == dep.Narrows && strings.Contains(written.Text, ";") {
		effect = dep.Indirect
	}
	if ref.Spec != "" && !isPythonFolder(ref) {
		name, spec := requirementTokens(written, ref)
		p.facts.AddOverride(name, spec, dep.Override{Of: ref.Name, With: ref, Effect: effect})
	}
}

// addPoetryConstraints joins each range of Poetry's main table to the requirement of the same name, as Poetry 2 does.
func (p pyproject) addPoetryConstraints() {
	table := p.poetry.Get("dependencies")
	if table == nil {
		return
	}
	ranges := map[string][]*tree.Node{}
	for _, field := range table.Entries() {
		ranges[pythonReference(field.Key, dep.Production).Name] = pythonAlternatives(field.Value)
	}
	var enriched []dep.Reference
	for _, ref := range p.facts.References {
		if ref.Origin == dep.Git || ref.Origin == dep.URL || ref.Scope != dep.Production || len(ranges[ref.Name]) == 0 {
			enriched = append(enriched, ref)
			continue
		}
		for _, value := range ranges[ref.Name] {
			enriched = append(enriched, withPoetryRange(ref, manifest.ScalarOrField(value, "version").Text()))
		}
	}
	p.facts.References = enriched
}

func withPoetryRange(ref dep.Reference, spec string) dep.Reference {
	if spec == "" || spec == "*" {
		return ref
	}
	ref.Span.Spec = dep.ByteRange{} // The spec now comes from two places.
	if ref.Spec == "" {
		ref.Spec = spec
		return ref
	}
	branches := strings.FieldsFunc(spec, func(r rune) bool { return r == '|' })
	for i, branch := range branches {
		branches[i] = ref.Spec + "," + strings.TrimSpace(branch)
	}
	ref.Spec = strings.Join(branches, " || ")
	return ref
}

// addDynamic reads the files from which setuptools or Hatch takes the dependencies. Any other way to compute them is a gap.
func (p pyproject) addDynamic(root *tree.Node) {
	setuptools := root.Get("tool", "setuptools", "dynamic")
	hatch := root.Get("tool", "hatch", "metadata", "hooks", "requirements_txt")
	required := slices.Concat(setuptools.Get("dependencies", "file").OneOrMany(), hatch.Get("files").OneOrMany(), hatch.Get("filename").OneOrMany())
	files := slices.Clone(required)
	for _, extra := range slices.Concat(setuptools.Get("optional-dependencies").Entries(), hatch.Get("optional-dependencies").Entries()) {
		files = append(files, manifest.ScalarOrField(extra.Value, "file").OneOrMany()...)
	}
	reader := newRequirementsReader(p.source, p.facts)
	for _, file := range files {
		reader.include(p.source.Path, file.Line, file.Text())
	}
	dynamic := root.Get("project", "dynamic")
	switch {
	case p.poetry != nil:
	case slices.Contains(dynamic.Texts(), "dependencies") && len(required) == 0 && !p.hasSetupArgument("install_requires"):
		p.facts.Unlocked(dynamic.Line, "the build computes these dependencies, and is not run: add a lockfile")
	case slices.Contains(dynamic.Texts(), "optional-dependencies") && len(files) == len(required) && !p.hasSetupArgument("extras_require"):
		p.facts.Unresolved(dynamic.Line, "the build computes the optional dependencies, which are not examined")
	}
}

// hasSetupArgument reports whether the setup.py or setup.cfg beside the file, which is read on its own, sets a keyword.
func (p pyproject) hasSetupArgument(keyword string) bool {
	return slices.ContainsFunc([]string{"setup.py", "setup.cfg"}, func(name string) bool {
		text, _ := p.source.Read(manifest.Beside(p.source.Path, name))
		return strings.Contains(text, keyword)
	})
}

// reportTools names the requirements that are installed apart from the project, and that no lockfile of it holds.
// A range for a build tool takes the newest release at each build, so only a pinned one can stay behind.
func (p pyproject) reportTools(root *tree.Node) {
	requires := root.Get("build-system", "requires")
	if slices.ContainsFunc(requires.Texts(), func(text string) bool {
		requirement, _, _ := strings.Cut(text, ";")
		return strings.Contains(requirement, "==")
	}) {
		p.facts.Unresolved(0, "the pinned build tools in build-system.requires are not examined")
	}
	if slices.ContainsFunc(root.Get("tool", "hatch", "envs").Entries(), func(environment tree.Field) bool {
		return environment.Value.Get("dependencies") != nil || environment.Value.Get("extra-dependencies") != nil
	}) {
		p.facts.Unresolved(0, "the dependencies of Hatch's environments are not examined")
	}
}
