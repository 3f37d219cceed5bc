package terraform

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func (t *terraformFile) addProviders(body hcl.Body) {
	required := requiredProviders(body)
	for _, name := range slices.Sorted(maps.Keys(required)) {
		source, version := providerRequirement(required[name].Expr)
		t.addProvider(required[name].Range.Start.Line, name, source, version)
	}
	// Before Terraform 0.13 the constraint stood in the provider's configuration.
	for _, provider := range hclBlocks(body, "provider", 1) {
		if version := hclAttribute(provider.Body, "version"); version != nil {
			name := provider.Labels[0]
			var source hcl.Expression
			if requirement := cmp.Or(required[name], requiredProviders(t.beside("versions.tf"))[name]); requirement != nil {
				source, _ = providerRequirement(requirement.Expr)
			}
			t.addProvider(hclLine(version), name, source, version)
		}
	}
}

func requiredProviders(body hcl.Body) hcl.Attributes {
	required := hcl.Attributes{}
	for _, settings := range hclBlocks(body, "terraform", 0) {
		for _, block := range hclBlocks(settings.Body, "required_providers", 0) {
			attributes, _ := block.Body.JustAttributes()
			maps.Copy(required, attributes)
		}
	}
	return required
}

// providerRequirement reads either { source, version } or a bare constraint.
func providerRequirement(expr hcl.Expression) (source, version hcl.Expression) {
	if _, notMap := hcl.ExprMap(expr); notMap.HasErrors() {
		return nil, expr
	}
	return hclField(expr, "source"), hclField(expr, "version")
}

func (t *terraformFile) addProvider(line int, localName string, source, version hcl.Expression) {
	text, knowsSource := t.text(source)
	constraint, knowsVersion := t.text(version)
	text = cmp.Or(text, localName)
	if text == "terraform" || strings.HasPrefix(text, "terraform.io/builtin/") {
		return
	}
	if !strings.Contains(text, "/") {
		text = "hashicorp/" + text
	}
	name, origin, ok := address.Registered(text, 2)
	if !ok || !knowsSource || !knowsVersion {
		t.facts.Unresolved(line, "the provider %s has no literal source and version", localName)
		return
	}
	written := cmp.Or(hclToken(t.facts, source), tree.Token{Line: line})
	artifact := dep.Artifact{Type: ecosystem.TerraformProvider, Name: name}
	t.facts.Add(written, hclToken(t.facts, version), dep.Reference{Artifact: artifact, Spec: constraint, Origin: origin})
	manifest.LockLastAdded(t.facts, t.lockedProvider(name))
}

func (t *terraformFile) lockedProvider(name string) string {
	for _, locked := range lockedProviders(t.beside(providerLock), new(dep.Facts)) {
		if strings.EqualFold(locked.Name, name) {
			return locked.Version
		}
	}
	return ""
}

const providerLock = ".terraform.lock.hcl"

func isProviderLock(file string) bool { return path.Base(file) == providerLock }

// parseProviderLock keeps every provider, since those that only modules require are named nowhere else.
func parseProviderLock(source dep.Source, facts *dep.Facts) error {
	body, err := parseHCL(source.Path, source.Text, func(name, _ string) bool { return name == "provider" })
	facts.Lock = &dep.Lock{Type: ecosystem.TerraformProvider, Packages: lockedProviders(body, facts)}
	return err
}

func lockedProviders(lock hcl.Body, facts *dep.Facts) (providers []dep.Package) {
	literals := hclScope{lookup: func(_, _ string) cty.Value { return cty.DynamicVal }, steps: new(int)}
	for _, provider := range hclBlocks(lock, "provider", 1) {
		if name, origin, ok := address.Registered(provider.Labels[0], 2); ok {
			version, _ := literals.text(hclAttribute(provider.Body, "version"))
			span := facts.Locator.Columns(hclString(facts, provider.LabelRanges[0].Start, provider.Labels[0]), tree.Token{})
			providers = append(providers, dep.Package{Name: name, Version: version, Origin: origin, Span: span})
		}
	}
	return providers
}
