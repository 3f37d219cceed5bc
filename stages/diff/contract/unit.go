package contract

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// Unit is the part of a publication that one reference uses: a sub-module, a workflow, a template, or all of it.
type Unit struct {
	dep.Publication
	Subpath string
}

// HasContract reports whether the type has an interface that can be compared.
func HasContract(t ecosystem.Type) bool { return HasParts(t) || t == ecosystem.HelmChart }

// HasParts reports whether a reference of the type may name a subpath.
func HasParts(t ecosystem.Type) bool {
	return t == ecosystem.TerraformModule || t == ecosystem.GitHubAction || t == ecosystem.GitLabInclude
}

func (u Unit) root() string { return path.Join(u.Folder, u.Subpath) }

// relative is not ok for a file outside the folder.
func relative(folder, file string) (string, bool) {
	if folder == "." {
		return file, true
	}
	return strings.CutPrefix(file, folder+"/")
}

// Defines reports whether a file holds a part of the unit's interface.
func (u Unit) Defines(file string) bool {
	name, inside := relative(u.root(), file)
	switch {
	case (u.Type == ecosystem.GitHubAction || u.Type == ecosystem.GitLabInclude) && dep.IsYAML(u.Subpath):
		return file == u.root()
	case u.Type == ecosystem.GitLabInclude:
		component := path.Join(u.Folder, "templates", u.Subpath)
		return file == component+".yml" || file == component+"/template.yml"
	case u.Type == ecosystem.GitHubAction:
		return inside && (name == "action.yml" || name == "action.yaml")
	case u.Type == ecosystem.TerraformModule:
		return inside && !strings.Contains(name, "/") && dep.IsTerraform(name)
	case u.Type == ecosystem.HelmChart:
		return inside && (name == "Chart.yaml" || name == "values.yaml" || strings.HasPrefix(name, "templates/"))
	default:
		return false
	}
}

// Definable lists the types to whose interface a file of this name could belong.
func Definable(file string) []ecosystem.Type {
	switch name := path.Base(file); {
	case dep.IsTerraform(name):
		return []ecosystem.Type{ecosystem.TerraformModule}
	case name == "values.yaml" || name == "Chart.yaml":
		return []ecosystem.Type{ecosystem.HelmChart}
	case dep.IsYAML(name):
		return []ecosystem.Type{ecosystem.GitHubAction, ecosystem.GitLabInclude}
	default:
		return nil
	}
}

// MadeFrom reports whether a change to a file can change what the unit's consumers get.
func (u Unit) MadeFrom(file string) bool {
	if u.Defines(file) || file == u.Recipe {
		return true
	}
	name, inside := relative(u.root(), file)
	if !inside || u.Type == ecosystem.GitLabInclude || isIncidental(name) {
		return false
	}
	return u.Type != ecosystem.DockerImage || u.Recipe == "" || !dep.IsDockerfile(file)
}

// isIncidental knows the files that lie beside a product and are no part of it.
func isIncidental(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return strings.HasSuffix(name, ".md") || strings.HasPrefix(top, ".") || strings.HasPrefix(top, "LICENSE") || top == "CODEOWNERS" ||
		slices.Contains([]string{"docs", "examples", "example", "test", "tests", "ci", "__tests__"}, top)
}

// Carries reports whether the unit's consumers get, through it, what a reference in its repository names.
func (u Unit) Carries(ref dep.Reference) bool {
	isPackage := ref.Type.OSV() != "" && ref.Type != ecosystem.GitHubAction
	switch {
	case ref.Scope == dep.Development:
		return false
	case u.Type == ecosystem.DockerImage:
		return (isPackage || dep.IsDockerfile(ref.File)) && u.MadeFrom(ref.File)
	case u.Type == ecosystem.GitHubAction:
		return u.Defines(ref.File) || (isPackage || dep.IsDockerfile(ref.File)) && u.MadeFrom(ref.File)
	case u.Type == ecosystem.TerraformModule:
		_, isSubmodule := relative(path.Join(u.root(), "modules"), ref.File)
		return u.Defines(ref.File) || isSubmodule
	case HasContract(u.Type):
		return u.MadeFrom(ref.File)
	default:
		return ref.File == u.File
	}
}

// Evident is the unit that a file shows to be meant for others, for when no consumer is known.
func Evident(p dep.Publication, file string) (Unit, bool) {
	unit := Unit{Publication: p}
	if p.Type == ecosystem.GitHubAction && strings.HasPrefix(file, ".github/workflows/") {
		unit.Subpath = file
	} else if p.Type == ecosystem.GitLabInclude || p.Type == ecosystem.TerraformModule && p.File == "" && strings.Contains(p.Name, ".") {
		return unit, false // Most Terraform in git is a deployment, and only the registry's naming tells a module.
	}
	return unit, unit.Defines(file)
}
