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

// relative is not ok for a file outside the folder.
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

// isIncidental knows the files that lie beside a product and are no part of it.
func isIncidental(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return strings.HasSuffix(name, ".md") || strings.HasPrefix(top, ".") || strings.HasPrefix(top, "LICENSE") || top == "CODEOWNERS" ||
		slices.Contains([]string{"docs", "examples", "example", "test", "tests", "ci", "__tests__"}, top)
}

// Carries reports whether the unit's consumers get, through it, what a reference in its repository names.
func (u Unit) Carries(ref dep.Reference) bool {
	if ref.Scope == dep.Development {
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

// Evident is the unit that a file shows to be meant for others, for when no consumer is known.
func Evident(p dep.Publication, file string) (Unit, bool) {
	kind := KindOf(p.Type)
	if kind.evident != nil {
		return kind.evident(p, file)
	}
	unit := Unit{Publication: p}
	return unit, !kind.AnyFileIsPart && unit.Defines(file)
}
