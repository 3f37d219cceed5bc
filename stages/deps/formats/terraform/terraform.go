package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// terraformFile reads one file of a module.
type terraformFile struct {
	hclScope
	source dep.Source
	facts  *dep.Facts
	// bodies and defined hold each file of the folder that has been asked, by name.
	bodies  map[string]hcl.Body
	defined map[string]definitions
	lines   func() []string
}

func parseTerraform(source dep.Source, facts *dep.Facts) error {
	hasTasks := strings.Contains(source.Text, "container_definitions") && strings.Contains(source.Text, `"aws_ecs_task_definition"`)
	if hasTasks {
		manifest.NotExamined(facts, ecosystem.DockerImage, "the images of ECS task definitions are not examined")
	}
	if !manifest.Mentions(source.Text, "module", "provider", "helm_release", "image") {
		return nil
	}
	body, err := parseHCL(source.Path, source.Text, mayHoldTerraformReference)
	t := &terraformFile{source: source, facts: facts, bodies: map[string]hcl.Body{}, defined: map[string]definitions{}}
	t.lines = sync.OnceValue(func() []string { return strings.Split(source.Text, "\n") })
	t.hclScope = hclScope{lookup: t.named, functions: hclFunctions(), steps: new(int)}
	for _, module := range hclBlocks(body, "module", 1) {
		if addModule(facts, t.hclScope, hclAttribute(module.Body, "source"), hclAttribute(module.Body, "version")) {
			facts.AddCall(moduleCall(module))
		} else {
			addLocalModule(source, module, facts)
		}
	}
	facts.Reads = outputReads(source, "module", "")
	t.addProviders(body)
	for _, resource := range hclBlocks(body, "resource", 2) {
		t.addResource(resource.Labels[0], resource.Body)
	}
	if !hasTasks {
		images.ReportOthers(source, facts)
	}
	return err
}

func mayHoldTerraformReference(name, item string) bool {
	header, _, _ := strings.Cut(item, "\n")
	return name == "module" || name == "terraform" || name == "provider" && strings.Contains(item, "version") ||
		name == "resource" && (manifest.Mentions(header, "helm_release", "docker_image") || manifest.Mentions(header, "kubernetes_") && manifest.Mentions(item, "image"))
}

// named gives a variable's or local's value. A file cannot list its folder, so it asks the files that usually hold them.
func (t *terraformFile) named(root, name string) cty.Value {
	if root == "path" {
		return cty.StringVal(".")
	}
	if root != "var" && root != "local" {
		return cty.DynamicVal
	}
	if root == "var" {
		if expr := hclAttribute(t.beside("terraform.tfvars"), name); expr != nil {
			return t.value(expr)
		}
	}
	for _, file := range []string{path.Base(t.source.Path), "variables.tf", "locals.tf", "main.tf", "vars.tf", "versions.tf", "variables.tofu", "locals.tofu"} {
		if expr := t.definitionsIn(file)[root][name]; expr != nil {
			return t.value(expr)
		}
	}
	return cty.DynamicVal
}

// definitions are the defaults of a file's variables under "var", and its locals under "local".
type definitions map[string]map[string]hcl.Expression

func (t *terraformFile) definitionsIn(name string) definitions {
	if t.defined[name] == nil {
		body := t.beside(name)
		t.defined[name] = definitions{"var": hclLabelledAttributes(body, "variable", "default"), "local": hclLocals(body)}
	}
	return t.defined[name]
}

// beside is empty for a file that is missing, and partial for one that is broken.
func (t *terraformFile) beside(name string) hcl.Body {
	if t.bodies[name] == nil {
		text, _ := t.source.Read(path.Join(path.Dir(t.source.Path), name))
		body, err := parseHCL(name, text, func(item, _ string) bool {
			return strings.HasSuffix(name, ".tfvars") || slices.Contains([]string{"variable", "locals", "terraform", "provider"}, item)
		})
		// Terraform's other files report their own faults.
		t.bodies[name] = body
		if err != nil && strings.HasSuffix(name, ".tfvars") {
			t.facts.Unresolved(0, "%s cannot be read: %v", name, err)
		}
	}
	return t.bodies[name]
}

func addModule(facts *dep.Facts, scope hclScope, source, version hcl.Expression) (added bool) {
	if source == nil || scope.startsLocal(source) {
		return false
	}
	text, knowsSource := scope.text(source)
	constraint, knowsVersion := scope.text(version)
	if !knowsSource || !knowsVersion {
		facts.Unresolved(hclLine(source), "a module's source or version depends on a value that cannot be read here")
		return false
	}
	return addModuleAt(facts, hclToken(facts, source), hclToken(facts, version), text, constraint)
}

func addModuleAt(facts *dep.Facts, sourceToken, specToken tree.Token, source, constraint string) (added bool) {
	module, ok := address.Module(source)
	if ok {
		artifact := dep.Artifact{Type: ecosystem.TerraformModule, Name: module.Name}
		if module.Ref != "" {
			sourceToken, specToken = cutModuleRef(sourceToken)
		}
		facts.Add(sourceToken, specToken, dep.Reference{Artifact: artifact, Spec: cmp.Or(module.Ref, constraint), Subpath: module.Subpath, Origin: module.Origin})
	} else if !address.IsLocal(source) {
		facts.Unresolved(sourceToken.Line, "a module's source is neither a local path nor an address of a known form")
	}
	return ok
}

// cutModuleRef splits a source into its address and the value of its ref or version parameter.
func cutModuleRef(source tree.Token) (location, ref tree.Token) {
	location, query, _ := source.Cut("?")
	for parameter := range query.Split("&") {
		if key, value, _ := parameter.Cut("="); key.Text == "ref" || key.Text == "version" || key.Text == "tag" {
			ref, _, _ = value.Cut("//")
		}
	}
	return location, ref
}
