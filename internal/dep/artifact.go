// Package dep holds the nouns of a dependency change.
package dep

import (
	"fmt"
	"slices"
	"strings"
)

// Type is a kind of artifact.
type Type string

// The artifact types.
const (
	DockerImage       Type = "docker_image"
	GitHubAction      Type = "github_action"
	GitLabInclude     Type = "gitlab_include"
	TerraformModule   Type = "terraform_module"
	TerraformProvider Type = "terraform_provider"
	HelmChart         Type = "helm_chart"
	NPMPackage        Type = "npm_package"
	PythonPackage     Type = "python_package"
	GoModule          Type = "go_module"
	CargoCrate        Type = "cargo_crate"
)

// Types lists every artifact type.
func Types() []Type {
	return []Type{
		DockerImage, GitHubAction, GitLabInclude, TerraformModule, TerraformProvider,
		HelmChart, NPMPackage, PythonPackage, GoModule, CargoCrate,
	}
}

// ParseType checks a type that a user named.
func ParseType(name string) (Type, error) {
	if !slices.Contains(Types(), Type(name)) {
		return "", fmt.Errorf("unknown type %q: use one of %v", name, Types())
	}
	return Type(name), nil
}

// Ecosystem is OSV's name for the type; empty when OSV does not cover it.
func (t Type) Ecosystem() string {
	switch t {
	case NPMPackage:
		return "npm"
	case GitHubAction:
		return "GitHub Actions"
	case PythonPackage:
		return "PyPI"
	case GoModule:
		return "Go"
	case CargoCrate:
		return "crates.io"
	default:
		return ""
	}
}

// Artifact is a type and a name: redis the image is not redis the chart.
type Artifact struct {
	Type Type   `cbor:"1,keyasint"`
	Name string `cbor:"2,keyasint"`
}

// Canonical returns the spelling under which all ways to write one artifact meet.
func (a Artifact) Canonical() Artifact {
	switch a.Type {
	case GitHubAction, GitLabInclude, TerraformModule, TerraformProvider:
		a.Name = strings.ToLower(a.Name)
	case PythonPackage:
		// https://peps.python.org/pep-0503/#normalized-names
		words := strings.FieldsFunc(a.Name, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
		a.Name = strings.ToLower(strings.Join(words, "-"))
	}
	return a
}

// TypesOf lists the types of some artifacts, each once.
func TypesOf(artifacts []Artifact) []Type {
	var types []Type
	for _, artifact := range artifacts {
		if !slices.Contains(types, artifact.Type) {
			types = append(types, artifact.Type)
		}
	}
	return types
}

// CanName reports whether an artifact of the type could have a name of this shape.
func (t Type) CanName(name string) bool {
	isScoped, hasSlash := strings.HasPrefix(name, "@"), strings.Contains(name, "/")
	switch t {
	case NPMPackage:
		return !strings.Contains(name, ":") && (isScoped || !hasSlash)
	case "jsr_package":
		return isScoped
	case DockerImage, HelmChart:
		return !isScoped
	case GoModule:
		return !isScoped && hasSlash || name == "stdlib"
	case GitHubAction, GitLabInclude, TerraformModule, TerraformProvider, "swift_package":
		return !isScoped && hasSlash
	case "composer_package":
		return !isScoped && strings.Count(name, "/") == 1
	case "maven_package":
		return !isScoped && !hasSlash
	default:
		return !strings.ContainsAny(name, "@/:")
	}
}

// ParseEcosystems finds the types that a user named, by OSV's name or ours. With no names it gives all that OSV covers.
func ParseEcosystems(names []string) ([]Type, error) {
	covered := slices.DeleteFunc(Types(), func(t Type) bool { return t.Ecosystem() == "" })
	if len(names) == 0 {
		return covered, nil
	}
	var types []Type
	for _, name := range names {
		i := slices.IndexFunc(covered, func(t Type) bool { return string(t) == name || strings.EqualFold(t.Ecosystem(), name) })
		if i < 0 {
			return nil, fmt.Errorf("unknown ecosystem %q: use one of %v, or OSV's name for it", name, covered)
		}
		types = append(types, covered[i])
	}
	return types, nil
}
