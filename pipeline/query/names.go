package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/formats"
	"github.com/blastradius/blastradius/stages/diff/contract"
)

func (a Asked) isGlob() bool { return strings.ContainsAny(a.Name, "*{") }

// resolve finds the artifacts that the names and globs stand for.
func (r *ConsumerRequest) resolve(ctx context.Context, indexed index.Index) error {
	r.ranges = map[dep.Artifact][]string{}
	for _, asked := range r.Names {
		artifacts, err := artifactsNamed(ctx, indexed, asked, cmp.Or(asked.Type, r.Type))
		if err != nil {
			return err
		}
		ranges := asked.Ranges
		if len(ranges) == 0 {
			ranges = []string{r.Version}
		}
		for _, artifact := range artifacts {
			if r.ranges[artifact] == nil {
				r.artifacts = append(r.artifacts, artifact)
			}
			r.ranges[artifact] = append(r.ranges[artifact], ranges...)
		}
	}
	return nil
}

// artifactsNamed takes an empty type for all.
func artifactsNamed(ctx context.Context, indexed index.Index, asked Asked, only ecosystem.Type) ([]dep.Artifact, error) {
	wants := func(kind ecosystem.Type) bool { return only == "" || only == kind }
	if asked.isGlob() {
		pattern := glob.Set{asked.Name}
		artifacts, err := indexed.Store.Artifacts(ctx)
		artifacts = slices.DeleteFunc(artifacts, func(artifact dep.Artifact) bool { return !wants(artifact.Type) || !artifact.Matches(pattern) })
		return lists.Map(artifacts, dep.Artifact.Canonical), cmp.Or(pattern.Validate(), err)
	}
	var artifacts []dep.Artifact
	for _, kind := range ecosystem.Types() {
		if wants(kind) {
			artifacts = append(artifacts, dep.Artifact{Type: kind, Name: address.Name(kind, asked.Name)}.Canonical())
		}
	}
	if !wants(ecosystem.TerraformModule) {
		return artifacts, nil
	}
	others, err := otherModuleNames(ctx, indexed, address.Name(ecosystem.TerraformModule, asked.Name))
	return append(artifacts, others...), err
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
func (a Asked) possibleTypes(only ecosystem.Type) []ecosystem.Type {
	only = cmp.Or(a.Type, only)
	if only != "" {
		return []ecosystem.Type{only}
	}
	names := []string{a.Name}
	if a.isGlob() {
		names = append(names, strings.Replace(a.Name, "*", "x/x", 1))
	}
	possible := slices.DeleteFunc(ecosystem.Types(), func(kind ecosystem.Type) bool { return !slices.ContainsFunc(names, ecosystem.Of(kind).CanName) })
	return append(possible, formats.UnsupportedTypes(a.Name)...)
}

// weigh keeps a file of another type than those found from making the answer incomplete. It is still named.
// A short name such as "redis" is common to many types, so for one of those a broken file of any type counts.
// Of several names any may be in any such file.
func (r ConsumerRequest) weigh(gaps []report.Gap, found []store.Carried) []report.Gap {
	isShortName := !strings.Contains(r.Names[0].Name, "/")
	for i, gap := range gaps {
		isOfFoundType := slices.ContainsFunc(found, func(pin store.Carried) bool { return gap.Types.Includes(string(pin.Type)) })
		matters := len(r.Names) > 1 || len(found) == 0 || isOfFoundType || isShortName && gap.Kind == report.GapUnreadable
		gaps[i].Decisive = gap.Decisive && matters
	}
	return gaps
}
