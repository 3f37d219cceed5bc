package dep

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// Repository is the facts of every file in one tree.
type Repository struct {
	Name string
	// Files are sorted by path.
	Files []File
}

// File is one file that a format read.
type File struct {
	Path string
	Facts
	// Inputs says what the facts were made from, so that an unchanged file is not read again.
	Inputs Inputs
}

// Inputs is the format and the files behind a file's facts.
type Inputs struct {
	// Format is its name and version.
	Format string `cbor:"1,keyasint"`
	// Stamps maps a path to a mark that changes with its content. A missing file's mark is empty.
	Stamps map[string]string `cbor:"2,keyasint"`
	// Outside are the POMs from outside the repository that were missing, or that may change.
	Outside []OutsideInput `cbor:"3,keyasint,omitempty"`
}

// OutsideInput is a POM, and what POMSource.Mark gave for it.
type OutsideInput struct {
	Coordinates
	Mark string `cbor:"4,keyasint"`
}

// Stale gives inputs that no file matches, so that it is read again.
func (i Inputs) Stale() Inputs {
	return Inputs{Format: i.Format, Stamps: map[string]string{".": "stale"}}
}

// Inventory is a repository with its files linked to each other.
type Inventory struct {
	Repository string
	// References are the direct ones, in file and line order, with Resolved set where a
	// lockfile decides. Those that name the repository's own packages are left out.
	References []Reference
	// Pins cover every reference and every locked package.
	Pins []Pin
	// Omitted counts, by type, the indirect packages that the caller wanted no pin for.
	Omitted  map[ecosystem.Type]int
	Runtimes []Runtime
	// Publishes is filled in for the index only.
	Publishes []Publication
	Gaps      []report.Gap
	// GoSources says where the code of each module in the build of a go.mod is.
	GoSources func(goMod string) []GoSource
}

// GoSource is the code behind a module path: a folder of the repository, or a published module.
// With neither, it is a folder outside the repository.
type GoSource struct {
	Path            string
	Folder          string
	Module, Version string
	// InWorkspace marks another member of the module's workspace.
	InWorkspace bool
}

// Pin is one thing to evaluate: a version in a lockfile, or a reference that no lockfile decides.
type Pin struct {
	// Reference is where to point a person: the first manifest line that asks for
	// the package, else its line in the lockfile, with an empty Spec.
	Reference
	// Users are all the references that the pin stands for; none for a lockfile-only package.
	Users []Reference
	// Lockfile is the path of the file that decides the version; empty when none does.
	Lockfile string
	// FindingScope is that of its findings: the most important among the projects that install it.
	FindingScope report.FindingScope
	// Listed says that it comes from an SBOM.
	Listed bool
	// Node is its place in its lockfile's graph; the zero value when no lockfile decides.
	Node Node
	// Paths gives the chains from direct dependencies to the package, each step as
	// name@version, shortest first. It is nil when no lockfile decides.
	// With nearest, one chain will do.
	Paths func(nearest bool) [][]string
}

// Node is one package of a lock.
type Node struct {
	Lock  *Lock
	Index int32
}

// DropRepeats leaves out the components of SBOMs that another pin already stands for.
func (inv *Inventory) DropRepeats() {
	if !slices.ContainsFunc(inv.Pins, func(pin Pin) bool { return pin.Listed }) {
		return
	}
	type release struct {
		Artifact
		version string
		origin  Origin
	}
	releaseOf := func(pin Pin) release {
		return release{pin.Canonical(), strings.TrimPrefix(pin.InUse(), "v"), pin.Origin}
	}
	seen := map[release]bool{}
	for _, pin := range inv.Pins {
		if !pin.Listed && pin.Scope != Peer {
			seen[releaseOf(pin)] = true
		}
	}
	inv.Pins = slices.DeleteFunc(inv.Pins, func(pin Pin) bool {
		if !pin.Listed {
			return false
		}
		isRepeat := seen[releaseOf(pin)]
		seen[releaseOf(pin)] = true
		return isRepeat
	})
}

// At is the reference's place in the named repository.
func (r Reference) At(repository string) report.Location {
	return report.Location{
		Repository: repository, File: r.File,
		Line: r.Span.Line, Column: r.Span.Column, EndColumn: r.Span.EndColumn,
	}
}

// Use is a reference in a named repository.
type Use struct {
	Repository string
	// Indexed is the repository's id in the index; 0 for one that was read from disk.
	Indexed int64
	Reference
}

// PrivateNames lists the packages and scopes that the repository keeps private.
func (r Repository) PrivateNames() []Artifact {
	var names []Artifact
	for _, file := range r.Files {
		for _, declared := range file.Declares {
			if declared.Private {
				names = append(names, declared.Canonical())
			}
		}
	}
	return names
}
