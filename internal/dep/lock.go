package dep

import (
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// Lock is the graph in a lockfile, without the repository's own workspaces.
// The cbor keys are the index's stored form: add new ones, and never reuse one.
type Lock struct {
	Type     ecosystem.Type `cbor:"1,keyasint"`
	Packages []Package      `cbor:"2,keyasint,omitempty"`
	// Importers are the repository's own projects, in a lockfile that lists them.
	Importers []Importer `cbor:"3,keyasint,omitempty"`
	// Offers are what any project may ask for, in a lockfile that does not list them.
	Offers []Need `cbor:"4,keyasint,omitempty"`
	// Scoped says that the lockfile flags development packages, so Package.Scope is final.
	Scoped bool `cbor:"5,keyasint,omitempty"`
	// Incomplete says that the graph was resolved from a POM, without all the other POMs that it needs.
	Incomplete bool `cbor:"20,keyasint,omitempty"`
}

// Importer is one of the repository's own projects, as a lockfile records it.
type Importer struct {
	// Dir is relative to the lockfile, which is in ".". Name stands in when no folder is recorded.
	// With neither, it stands for the local folders that are no workspaces.
	Dir   string `cbor:"1,keyasint,omitempty"`
	Name  string `cbor:"2,keyasint,omitempty"`
	Needs []Need `cbor:"3,keyasint,omitempty"`
}

// Local is the Package of a Need that one of the repository's own projects meets.
const Local int32 = -1

// Need is a request for a package, and the lockfile's answer.
type Need struct {
	// Name is what the manifest calls the package; empty when that is its own name.
	Name string `cbor:"1,keyasint,omitempty"`
	// Spec is the range that the manifest had, as Reference.Spec gives it; empty when not recorded.
	Spec string `cbor:"2,keyasint,omitempty"`
	// Package is an index into Lock.Packages, or Local.
	Package int32 `cbor:"3,keyasint,omitempty"`
	Scope   Scope `cbor:"4,keyasint,omitempty"`
	// Forced says that an override chose the package, whatever the range admits.
	Forced bool `cbor:"5,keyasint,omitempty"`
}

// Project is what linking needs from a manifest besides its references.
type Project struct {
	Name    string `cbor:"1,keyasint,omitempty"`
	Version string `cbor:"2,keyasint,omitempty"`
	// Members are globs for the folders of its workspace. One that starts with "!" excludes.
	Members []string `cbor:"3,keyasint,omitempty"`
	// DevInherits names what it takes from a catalog for development alone.
	DevInherits []string `cbor:"4,keyasint,omitempty"`
	// PinnedBy are the paths of files whose exact versions decide its ranges.
	PinnedBy []string `cbor:"5,keyasint,omitempty"`
	// Type is that of Name and DevInherits.
	Type ecosystem.Type `cbor:"6,keyasint,omitempty"`
	// Includes are the paths of what it takes in: pip's -r files, Kustomize's resources, the modules of a go.work.
	Includes []string `cbor:"7,keyasint,omitempty"`
	// CompiledFrom are the paths of the manifests whose ranges this file's exact versions decide.
	CompiledFrom []string `cbor:"8,keyasint,omitempty"`
	// Folders are the paths of the local packages that are installed with it, and so are in its lockfile.
	Folders []string `cbor:"9,keyasint,omitempty"`
	// Development marks a requirements file that production does not install.
	Development bool `cbor:"10,keyasint,omitempty"`
}

// Package is one locked version.
type Package struct {
	Name    string `cbor:"1,keyasint,omitempty"`
	Version string `cbor:"2,keyasint,omitempty"`
	Span    Span   `cbor:"3,keyasint,omitempty"`
	Scope   Scope  `cbor:"4,keyasint,omitempty"`
	Origin  Origin `cbor:"5,keyasint,omitempty"`
	// Needs are the package's dependencies, as indexes into Lock.Packages.
	Needs []int32 `cbor:"6,keyasint,omitempty"`
	// Details is nil unless Source.Details asked for it. It is never stored.
	Details *PackageDetails `cbor:"-"`
}

// PackageDetails is what a lockfile says of a package's content.
type PackageDetails struct {
	// License is as the lockfile writes it, which is usually an SPDX expression.
	License string
	// Hashes are those of the package's archives. A Python package has one for each wheel.
	Hashes []report.Hash
	// Ranges are what it asks of its dependencies, by name; nil where the lockfile does not say.
	Ranges map[string]string
}
