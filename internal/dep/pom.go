package dep

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
)

// The cbor keys here are the index's stored form: add new ones, and never reuse one.

// UnknownVersion is the spec of a package whose version is decided by something that was not read.
const UnknownVersion = "${unknown}"

// Coordinates name one release in a Maven repository.
type Coordinates struct {
	Group    string `cbor:"1,keyasint,omitempty"`
	Artifact string `cbor:"2,keyasint,omitempty"`
	Version  string `cbor:"3,keyasint,omitempty"`
}

// Name is GROUP:ARTIFACT.
func (c Coordinates) Name() string { return c.Group + ":" + c.Artifact }

func (c Coordinates) String() string { return c.Name() + ":" + c.Version }

// Package is the artifact of which this is a release.
func (c Coordinates) Package() Artifact {
	return Artifact{Type: ecosystem.MavenPackage, Name: c.Name()}
}

// HasName reports whether the group and artifact have only the characters that Maven allows, and so are safe in a path.
func (c Coordinates) HasName() bool { return isMavenID(c.Group, "") && isMavenID(c.Artifact, "") }

// IsRelease reports whether the coordinates name one version, and are safe in a path.
func (c Coordinates) IsRelease() bool {
	isLabel := c.Version == "LATEST" || c.Version == "RELEASE"
	return c.HasName() && isMavenID(c.Version, "+~") && !isLabel
}

func isMavenID(text, alsoAllowed string) bool {
	isForeign := func(r rune) bool {
		isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !isAlphanumeric && !strings.ContainsRune("._-", r) && !strings.ContainsRune(alsoAllowed, r)
	}
	return text != "" && text[0] != '.' && !strings.Contains(text, "..") && !strings.ContainsFunc(text, isForeign)
}

// POM is what a pom.xml says about dependencies, before anything is inherited or substituted.
// The index keeps it, so that other repositories can use it as a parent, a BOM or a library.
type POM struct {
	Coordinates
	Parent POMDependency `cbor:"4,keyasint,omitzero"`
	// Sections are the project's own, and then one for each profile.
	Sections []POMSection `cbor:"5,keyasint,omitempty"`
	// MovedTo has the parts of the coordinates that a relocation changes.
	MovedTo Coordinates `cbor:"6,keyasint,omitzero"`
	// Deploys says where releases go; empty when the POM does not say.
	Deploys Audience `cbor:"7,keyasint,omitempty"`
	// ParentPath is where the parent is looked for first, relative to the POM's folder; empty for nowhere.
	ParentPath string `cbor:"-"`
	// Path is the file in the repository that is being read; empty for a POM from anywhere else.
	Path string `cbor:"-"`
}

// Audience is who can fetch a project's releases.
type Audience string

// The audiences.
const (
	Everyone     Audience = "public"
	Organisation Audience = "private"
)

// POMSection is the body of a project, or of one of its profiles.
type POMSection struct {
	// Active says that it applies to a build with no options.
	Active       bool              `cbor:"1,keyasint,omitempty"`
	Properties   map[string]string `cbor:"2,keyasint,omitempty"`
	Dependencies []POMDependency   `cbor:"3,keyasint,omitempty"`
	Managed      []POMDependency   `cbor:"4,keyasint,omitempty"`
	Modules      []string          `cbor:"-"`
}

// POMDependency is a dependency, an entry of dependencyManagement, or a parent.
type POMDependency struct {
	Coordinates
	Type       string `cbor:"4,keyasint,omitempty"`
	Classifier string `cbor:"5,keyasint,omitempty"`
	Scope      string `cbor:"6,keyasint,omitempty"`
	Optional   string `cbor:"7,keyasint,omitempty"`
	// Exclusions may have "*" for a group or an artifact.
	Exclusions []Coordinates `cbor:"8,keyasint,omitempty"`
	// Written is nil unless the POM is in the repository that is being read.
	Written *POMPlace `cbor:"-"`
}

// POMPlace is where a dependency is written.
type POMPlace struct {
	Path              string
	Artifact, Version tree.Token
}

// POMSource finds the POMs that are outside the repository. It is safe for concurrent use.
type POMSource interface {
	// POM gives nil and no error for one that is nowhere to be had. The caller does not change the result.
	POM(Coordinates) (*POM, error)
	// Versions lists the releases of a package; none when they are not known.
	Versions(Coordinates) ([]string, error)
	// Mark changes whenever POM, or Versions for coordinates with no version, would give another answer.
	// It is empty for an answer that cannot change.
	Mark(Coordinates) string
	// Forget drops the answers that may have changed since they were given.
	Forget()
}

// without is a copy that has no entry for an unwanted package; nil if the project itself is one.
func (p *POM) without(unwanted func(Artifact) bool) *POM {
	isUnwanted := func(c Coordinates) bool { return unwanted(c.Package()) }
	if p == nil || isUnwanted(p.Coordinates) || isUnwanted(p.Parent.Coordinates) || isUnwanted(p.MovedTo) {
		return nil
	}
	wanted := func(all []POMDependency) (kept []POMDependency) {
		for _, entry := range all {
			if !isUnwanted(entry.Coordinates) {
				entry.Exclusions = slices.DeleteFunc(slices.Clone(entry.Exclusions), isUnwanted)
				kept = append(kept, entry)
			}
		}
		return kept
	}
	pruned := *p
	pruned.Sections = nil
	for _, section := range p.Sections {
		section.Dependencies, section.Managed = wanted(section.Dependencies), wanted(section.Managed)
		pruned.Sections = append(pruned.Sections, section)
	}
	return &pruned
}
