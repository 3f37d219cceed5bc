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

// Root is the unit's folder or file in its repository.
func (u Unit) Root() string { return path.Join(u.Folder, u.Subpath) }

// relative gives a file's path within a folder, and false for a file outside it.
func relative(folder, file string) (string, bool) {
	if folder == "." {
		return file, true
	}
	return strings.CutPrefix(file, folder+"/")
}

// Defines reports whether a file holds a part of the unit's interface.
func (u Unit) Defines(file string) bool {
	kind := KindOf(u.Type)
	return kind.HasInterface() && kind.defines(u, file)
}

// DefiningFiles picks the paths that Defines accepts.
func (u Unit) DefiningFiles(paths []string) []string {
	kind := KindOf(u.Type)
	var files []string
	for _, file := range paths {
		if kind.HasInterface() && kind.defines(u, file) {
			files = append(files, file)
		}
	}
	return files
}

// MadeFrom reports whether a change to a file can change what the unit's consumers get.
func (u Unit) MadeFrom(file string) bool {
	if u.Defines(file) || file == u.Recipe {
		return true
	}
	if madeFrom := KindOf(u.Type).madeFrom; madeFrom != nil {
		return madeFrom(u, file)
	}
	return u.contains(file)
}

// contains reports whether a file lies in the unit's folder and is a part of the product.
func (u Unit) contains(file string) bool {
	name, inside := relative(u.Root(), file)
	return inside && !isIncidental(name)
}

// isIncidental recognises docs, tests, examples and settings, which consumers do not get.
func isIncidental(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return strings.HasSuffix(name, ".md") || strings.HasPrefix(top, ".") || strings.HasPrefix(top, "LICENSE") || top == "CODEOWNERS" ||
		slices.Contains([]string{"docs", "examples", "example", "test", "tests", "ci", "__tests__"}, top)
}

// Carries reports whether a dependency of the unit's repository is passed on to the unit's consumers.
func (u Unit) Carries(ref dep.Reference) bool {
	// An image that only builds still shapes what is built.
	if ref.Scope == dep.Development && ref.Type != ecosystem.DockerImage {
		return false
	}
	if carries := KindOf(u.Type).carries; carries != nil {
		return carries(u, ref)
	}
	return ref.File == u.File
}

func carriesOwnFiles(u Unit, ref dep.Reference) bool { return u.MadeFrom(ref.File) }

// isBuiltIn reports whether a reference is a package or a base image that goes into the unit when it is built.
func isBuiltIn(u Unit, ref dep.Reference) bool {
	isPackage := ref.Type.OSV() != "" && ref.Type != ecosystem.GitHubAction
	return (isPackage || dep.IsDockerfile(ref.File)) && u.MadeFrom(ref.File)
}

// Evident gives the unit that a file defines, if it is clearly meant for other repositories. Such a unit is compared even without known consumers.
func Evident(p dep.Publication, file string) (Unit, bool) {
	kind := KindOf(p.Type)
	if kind.evident != nil {
		return kind.evident(p, file)
	}
	unit := Unit{Publication: p}
	return unit, !kind.AnyFileIsPart && unit.Defines(file)
}
