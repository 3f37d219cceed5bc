package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func moduleCall(module *hcl.Block) dep.Call {
	call := dep.Call{Label: module.Labels[0]}
	arguments, _ := module.Body.JustAttributes() // It gives the attributes even beside a block.
	for name, argument := range arguments {
		if !slices.Contains([]string{"source", "version", "count", "for_each", "providers", "depends_on"}, name) {
			call.Names = append(call.Names, dep.Mention{Kind: dep.Input, Name: name, Line: argument.NameRange.Start.Line, Shape: hclShape(argument.Expr)})
		}
	}
	slices.SortFunc(call.Names, func(a, b dep.Mention) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Name, b.Name)) })
	return call
}

// addLocalModule records a call of a module in the same repository.
func addLocalModule(source dep.Source, module *hcl.Block, facts *dep.Facts) {
	location := hclAttribute(module.Body, "source")
	if location == nil || hclShape(location) != dep.StringShape {
		return
	}
	value, _ := location.Value(nil)
	if folder, _ := ctyText(value); strings.HasPrefix(folder, "./") || strings.HasPrefix(folder, "../") {
		call := moduleCall(module)
		call.Subpath = path.Join(path.Dir(source.Path), folder)
		facts.AddLocal(ecosystem.TerraformModule, hclLine(location), call)
	}
}

// call reads the inputs of the file and of those that it includes. Those of the units that include the file cannot be seen from it.
func (f terragruntFile) call(isUnit bool) dep.Call {
	call := dep.Call{Label: f.source.Path, Hidden: !isUnit}
	addTerragruntInputs(&call, f.source.Path, f.source.Text)
	for _, include := range f.includes() {
		f.steps = 0
		if strategy, _ := f.scope().text(hclAttribute(include.Body, "merge_strategy")); strategy == "no_merge" {
			continue
		}
		name, _ := ctyText(f.scope().value(hclAttribute(include.Body, "path")))
		text, found := f.read(f.absolute(name))
		call.Hidden = call.Hidden || !found
		addTerragruntInputs(&call, strings.TrimPrefix(path.Clean(f.absolute(name)), terragruntRoot+"/"), text)
	}
	return call
}

func addTerragruntInputs(call *dep.Call, file, text string) {
	body, err := parseHCL(file, text, func(name, _ string) bool { return name == "inputs" })
	// Terraform may also be given variables by files, options and the environment.
	call.Hidden = call.Hidden || err != nil || manifest.Mentions(text, "extra_arguments", ".tfvars")
	inputs := hclAttribute(body, "inputs")
	if inputs == nil {
		return
	}
	names, whole := hclKeys(inputs, "", 1)
	call.Hidden = call.Hidden || !whole
	for _, name := range names {
		if file != call.Label {
			name.File = file
		}
		call.Names = append(call.Names, name)
	}
}

// dependencyReads finds the outputs that a unit reads of other units, each of which is labelled with its file's path.
func (f terragruntFile) dependencyReads() (reads []dep.Mention) {
	all := outputReads(f.source, "dependency", ".outputs")
	if len(all) == 0 {
		return nil
	}
	body, _ := parseHCL(f.source.Path, f.source.Text, func(name, _ string) bool { return name == "dependency" })
	units := map[string]string{}
	for _, dependency := range hclBlocks(body, "dependency", 1) {
		if dir, _ := f.scope().text(hclAttribute(dependency.Body, "config_path")); dir != "" {
			units[dependency.Labels[0]] = strings.TrimPrefix(path.Join(f.absolute(dir), "terragrunt.hcl"), terragruntRoot+"/")
		}
	}
	for _, read := range all {
		if label, name, _ := strings.Cut(read.Name, "."); units[label] != "" {
			read.Name = units[label] + "." + name
			reads = append(reads, read)
		}
	}
	return reads
}

// hclKeys lists the keys of an object, or of a merge of objects, as dotted paths down to a depth.
// It is not whole where other expressions may add to them.
func hclKeys(expr hcl.Expression, prefix string, depth int) (keys []dep.Mention, whole bool) {
	if called, notCall := hcl.ExprCall(expr); !notCall.HasErrors() && called.Name == "merge" {
		whole = true
		for _, argument := range called.Arguments {
			some, isWhole := hclKeys(argument, prefix, depth)
			keys, whole = append(keys, some...), whole && isWhole
		}
		return keys, whole
	}
	pairs, notObject := hcl.ExprMap(expr)
	whole = !notObject.HasErrors()
	for _, pair := range pairs {
		key, _ := pair.Key.Value(nil)
		name, isLiteral := ctyText(key)
		whole = whole && isLiteral
		var inner []dep.Mention
		if depth > 1 {
			inner, _ = hclKeys(pair.Value, prefix+name+".", depth-1)
		}
		keys = append(keys, inner...)
		if len(inner) == 0 && name != "" {
			keys = append(keys, dep.Mention{Kind: dep.Input, Name: prefix + name, Line: hclLine(pair.Key), Shape: hclShape(pair.Value)})
		}
	}
	return keys, whole
}
