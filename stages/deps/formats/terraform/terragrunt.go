package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// terragruntRoot stands for the repository's folder, because Terragrunt's functions deal in absolute paths.
const terragruntRoot = "/repository"

// isTerragrunt takes any .hcl file, since included files have names of the user's choosing.
func isTerragrunt(file string) bool {
	return strings.HasSuffix(file, "terragrunt.hcl.json") ||
		strings.HasSuffix(file, ".hcl") && !manifest.Mentions(path.Base(file), ".lock.hcl", ".pkr.hcl", ".tftest.hcl", ".nomad.hcl")
}

// terragruntFile is a file as one unit sees it: an included file's functions answer for the unit that includes it.
type terragruntFile struct {
	*terragruntReader
	body hcl.Body
	// dir is the file's folder and unit is the unit's, both under terragruntRoot.
	dir, unit string
}

// terragruntReader is shared by all the files that one source leads to.
type terragruntReader struct {
	source dep.Source
	bodies map[string]hcl.Body
	steps  int
}

func parseTerragrunt(source dep.Source, facts *dep.Facts) error {
	isUnit := strings.HasPrefix(path.Base(source.Path), "terragrunt.")
	if !isUnit && (!manifest.Mentions(source.Text, "terraform {", "terraform{") || !manifest.Mentions(source.Text, "source", "required_providers")) {
		return nil
	}
	body, err := parseHCL(source.Path, source.Text, mayDecideModule)
	dir := path.Join(terragruntRoot, path.Dir(source.Path))
	file := terragruntFile{&terragruntReader{source: source, bodies: map[string]hcl.Body{}}, body, dir, dir}
	for _, block := range slices.Concat(hclBlocks(body, "unit", 1), hclBlocks(body, "stack", 1)) {
		addModule(facts, file.scope(), hclAttribute(block.Body, "source"), nil)
	}
	addGenerated(source, body, facts)
	if isUnit {
		facts.Reads = file.dependencyReads()
	}
	if own := file.moduleSource(); own != nil {
		if addModule(facts, file.scope(), own, nil) {
			facts.AddCall(file.call(isUnit))
		}
	} else if isUnit {
		file.addInheritedModules(facts)
	}
	return err
}

func mayDecideModule(name, item string) bool {
	return slices.Contains([]string{"terraform", "include", "locals", "unit", "stack"}, name) ||
		name == "generate" && strings.Contains(item, "required_providers")
}

func (f terragruntFile) moduleSource() hcl.Expression {
	return hclBlockAttribute(f.body, "terraform", "source")
}

func (f terragruntFile) includes() hcl.Blocks {
	return slices.Concat(hclBlocks(f.body, "include", 0), hclBlocks(f.body, "include", 1))
}

// addInheritedModules records an included file's source where this unit decides its value.
// Any other source is recorded where it is written.
func (f terragruntFile) addInheritedModules(facts *dep.Facts) {
	for _, include := range f.includes() {
		location := hclAttribute(include.Body, "path")
		f.steps = 0
		parent, ok := f.included(location)
		if !ok {
			facts.Unresolved(include.DefRange.Start.Line, "an included file, which may name the module, cannot be found")
			continue
		}
		here, known := parent.scope().text(parent.moduleSource())
		parent.unit = parent.dir
		alone, knownAlone := parent.scope().text(parent.moduleSource())
		if !known && knownAlone && parent.moduleSource() != nil {
			facts.Unresolved(hclLine(location), "the included module's source depends on a value that cannot be read for this unit")
		}
		if known && here != alone && !address.IsLocal(here) && addModuleAt(facts, tree.Token{Line: hclLine(location)}, tree.Token{}, here, "") {
			facts.AddCall(f.call(true))
		}
	}
}

func (f terragruntFile) scope() hclScope {
	return hclScope{lookup: f.named, functions: f.functions(), steps: &f.steps}
}

func (f terragruntFile) named(root, name string) cty.Value {
	switch root {
	case "local":
		return f.scope().value(hclBlockAttribute(f.body, "locals", name))
	case "include":
		if parent, ok := f.included(hclLabelledAttributes(f.body, "include", "path")[name]); ok {
			return parent.exposed()
		}
		// A lone include with no label is exposed directly, as include.locals.
		if parent, ok := f.included(hclBlockAttribute(f.body, "include", "path")); ok && name == "locals" {
			return parent.exposed().GetAttr(name)
		}
	}
	return cty.DynamicVal
}

func (f terragruntFile) included(location hcl.Expression) (terragruntFile, bool) {
	name, _ := ctyText(f.scope().value(location))
	return f.open(name)
}

func (f terragruntFile) absolute(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(f.dir, name)
}

func (f terragruntFile) open(name string) (terragruntFile, bool) {
	name = f.absolute(name)
	text, ok := f.read(name)
	if ok && f.bodies[name] == nil {
		f.bodies[name], _ = parseHCL(name, text, mayDecideModule)
	}
	return terragruntFile{f.terragruntReader, f.bodies[name], path.Dir(name), f.unit}, ok
}

func (r *terragruntReader) read(name string) (string, bool) {
	within, ok := strings.CutPrefix(path.Clean(name), terragruntRoot+"/")
	if !ok || !manifest.Mentions(path.Ext(within), ".hcl", ".json") {
		return "", false
	}
	text, err := r.source.Read(within)
	return text, err == nil
}

// exposed is what other files see of this one.
func (f terragruntFile) exposed() cty.Value {
	scope, locals := f.scope(), map[string]cty.Value{}
	for name, expr := range hclLocals(f.body) {
		locals[name] = scope.value(expr)
	}
	return cty.ObjectVal(map[string]cty.Value{"locals": cty.ObjectVal(locals)})
}
