package contract

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

// terraformKind covers modules, as Terraform and Terragrunt call them.
func terraformKind() Kind {
	return Kind{
		Type:       ecosystem.TerraformModule,
		ownNames:   ownModuleNames,
		HasParts:   true,
		HasAliases: true,
		defines:    definesModule,
		mayDefine:  dep.IsTerraform,
		carries:    moduleCarries,
		evident:    evidentModule,
		nouns:      map[dep.MemberKind]string{dep.Input: "variable", dep.Entry: "module"},
		mayRead:    mayReadOutputs,
		readsAre:   dep.Output,
		breaks:     breaksModuleCall,
		inherits:   func(member dep.Member, _ dep.Call) (dep.Member, bool) { return member, member.Kind == dep.Provider },
		// Terragrunt passes its inputs as environment variables, and Terraform ignores those that it does not know.
		ignoresUnknown: func(s Site) bool { return !dep.IsTerraform(s.File) },
	}
}

func ownModuleNames(identity, name string, files []dep.File) []dep.Artifact {
	if !slices.ContainsFunc(files, func(file dep.File) bool { return dep.IsTerraform(file.Path) }) {
		return nil
	}
	return ModuleNames(identity, name)
}

// ModuleNames are the names of the Terraform module at a repository's top: its git address, and those in registries.
func ModuleNames(identity, name string) []dep.Artifact {
	host, _, _ := strings.Cut(identity, "/")
	names := []dep.Artifact{{Type: ecosystem.TerraformModule, Name: identity}}
	if words := strings.SplitN(path.Base(name), "-", 3); len(words) == 3 && words[0] == "terraform" {
		owner, _, _ := strings.Cut(name, "/")
		for _, registry := range []string{"", "app.terraform.io", host} {
			names = append(names, dep.Artifact{Type: ecosystem.TerraformModule, Name: path.Join(registry, owner, words[2], words[1])})
		}
	}
	return names
}

func definesModule(u Unit, file string) bool {
	return dep.IsTerraform(file) && path.Dir(file) == u.Root()
}

func moduleCarries(u Unit, ref dep.Reference) bool {
	_, isSubmodule := relative(path.Join(u.Root(), "modules"), ref.File)
	return isSubmodule || u.Defines(ref.File)
}

// evidentModule trusts only the registry's naming, because most Terraform in git is a deployment and not a module.
func evidentModule(p dep.Publication, file string) (Unit, bool) {
	unit := Unit{Publication: p}
	isGitAddress := p.File == "" && strings.Contains(p.Name, ".")
	return unit, !isGitAddress && unit.Defines(file)
}

// mayReadOutputs allows a Terraform file of the caller's folder, and under Terragrunt any unit.
func mayReadOutputs(file, caller string) bool {
	if dep.IsTerraform(caller) {
		return dep.IsTerraform(file) && path.Dir(file) == path.Dir(caller)
	}
	return path.Base(file) == "terragrunt.hcl"
}

func breaksModuleCall(s Site, change Change) (version.Answer, []dep.Mention) {
	if change.Effect == Constrained {
		return providerConflict(s, change)
	}
	answer, used := s.breaksByName(change)
	if change.Kind != dep.Output || answer != version.Yes {
		return answer, used
	}
	// try() does not fall back to the removed output while one that it tries first exists.
	used = slices.DeleteFunc(used, func(read dep.Mention) bool {
		return slices.ContainsFunc(read.TriedFirst, func(name string) bool { return change.after.has(dep.Output, name) })
	})
	if len(used) == 0 {
		return version.No, nil
	}
	return version.Yes, used
}

func providerConflict(s Site, change Change) (version.Answer, []dep.Mention) {
	for _, ref := range s.neighbours {
		if ref.Type != ecosystem.TerraformProvider || ref.Canonical().Name != change.Name {
			continue
		}
		if constraintsMeet(ref.Spec, change.Was) && !constraintsMeet(ref.Spec, change.Spec) {
			return version.Yes, []dep.Mention{{Kind: dep.Provider, Name: ref.Name, File: ref.File, Line: ref.Span.Line}}
		}
	}
	return version.No, nil
}

func constraintsMeet(ours, theirs string) bool {
	both := strings.Trim(ours+", "+theirs, ", ")
	_, answer := ecosystem.TerraformProvider.Versions().ParseSpec(both).Reaches(version.Interval{})
	return both == "" || answer != version.No
}
