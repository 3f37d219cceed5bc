package query

import (
	"context"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/formats"
	"github.com/blastradius/blastradius/stages/diff/contract"
)

func (r ConsumerRequest) isGlob() bool { return strings.ContainsAny(r.Name, "*{") }

func (r ConsumerRequest) wants(kind ecosystem.Type) bool { return r.Type == "" || r.Type == kind }

// artifactsNamed gives the artifacts that a request's name or glob stands for.
func artifactsNamed(ctx context.Context, indexed index.Index, request ConsumerRequest) ([]dep.Artifact, error) {
	if request.isGlob() {
		return artifactsMatching(ctx, indexed, request)
	}
	var artifacts []dep.Artifact
	for _, kind := range ecosystem.Types() {
		if request.wants(kind) {
			artifacts = append(artifacts, dep.Artifact{Type: kind, Name: address.Name(kind, request.Name)}.Canonical())
		}
	}
	if !request.wants(ecosystem.TerraformModule) {
		return artifacts, nil
	}
	others, err := otherModuleNames(ctx, indexed, address.Name(ecosystem.TerraformModule, request.Name))
	return append(artifacts, others...), err
}

func artifactsMatching(ctx context.Context, indexed index.Index, request ConsumerRequest) ([]dep.Artifact, error) {
	pattern := glob.Set{request.Name}
	if err := pattern.Validate(); err != nil {
		return nil, err
	}
	artifacts, err := indexed.Store.Artifacts(ctx)
	return slices.DeleteFunc(artifacts, func(artifact dep.Artifact) bool {
		return !request.wants(artifact.Type) || !artifact.Matches(pattern)
	}), err
}

// otherModuleNames gives the names under which a Terraform module is also taken: from git, or from a registry.
func otherModuleNames(ctx context.Context, indexed index.Index, name string) ([]dep.Artifact, error) {
	module := dep.Artifact{Type: ecosystem.TerraformModule, Name: name}.Canonical()
	producers, err := indexed.Store.Producers(ctx, module)
	var names []dep.Artifact
	for _, producer := range producers {
		names = append(names, contract.ModuleNames(producer.Identity, producer.Name)...)
	}
	for i := range names {
		names[i] = names[i].Canonical()
	}
	names = append(names, contract.ModuleNames(conventionalHome(module.Name))...)
	if !slices.Contains(names, module) {
		return nil, err // The producer publishes it by its settings, beside its own module.
	}
	return names, err
}

// conventionalHome gives the repository of a module that need not be indexed.
// The public registry takes OWNER/NAME/PROVIDER only from github.com/OWNER/terraform-PROVIDER-NAME.
func conventionalHome(module string) (identity, name string) {
	parts := strings.Split(module, "/")
	if len(parts) == 3 && !strings.Contains(parts[0], ".") {
		name = parts[0] + "/terraform-" + parts[2] + "-" + parts[1]
		return "github.com/" + name, name
	}
	if host, name, _ := strings.Cut(module, "/"); host == "github.com" {
		return module, name
	}
	return module, ""
}

// possibleTypes are those of which the name could be an artifact, types that have no reader included.
func (r ConsumerRequest) possibleTypes() []ecosystem.Type {
	if r.Type != "" {
		return []ecosystem.Type{r.Type}
	}
	names := []string{r.Name}
	if r.isGlob() {
		names = append(names, strings.Replace(r.Name, "*", "x/x", 1))
	}
	possible := slices.DeleteFunc(ecosystem.Types(), func(kind ecosystem.Type) bool { return !slices.ContainsFunc(names, ecosystem.Of(kind).CanName) })
	return append(possible, formats.UnsupportedTypes(r.Name)...)
}

// weigh keeps a file of another type than those found from making the answer incomplete. It is still named.
// A short name such as "redis" is common to many types, so for one of those a broken file of any type counts.
func (r ConsumerRequest) weigh(gaps []report.Gap, found []store.Carried) []report.Gap {
	isShortName := !strings.Contains(r.Name, "/")
	for i, gap := range gaps {
		isOfFoundType := slices.ContainsFunc(found, func(pin store.Carried) bool { return gap.Types.Includes(string(pin.Type)) })
		matters := len(found) == 0 || isOfFoundType || isShortName && gap.Kind == report.GapUnreadable
		gaps[i].Decisive = gap.Decisive && matters
	}
	return gaps
}
