// Package dep holds the nouns of a dependency change.
package dep

import (
	"slices"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// Artifact is a type and a name: redis the image is not redis the chart.
type Artifact struct {
	Type ecosystem.Type `cbor:"1,keyasint"`
	Name string         `cbor:"2,keyasint"`
}

// Canonical returns the spelling under which all ways to write one artifact meet.
func (a Artifact) Canonical() Artifact {
	if canonical := ecosystem.Of(a.Type).Canonical; canonical != nil {
		a.Name = canonical(a.Name)
	}
	return a
}

// TypesOf lists the types of some artifacts, each once.
func TypesOf(artifacts []Artifact) []ecosystem.Type {
	var types []ecosystem.Type
	for _, artifact := range artifacts {
		if !slices.Contains(types, artifact.Type) {
			types = append(types, artifact.Type)
		}
	}
	return types
}

// DeclaredBy is ArtifactOf, but gives the image for a package in one.
func DeclaredBy(finding report.Finding) Artifact {
	declared := finding.Declared()
	return Artifact{Type: ecosystem.Type(declared.Type), Name: declared.Name}.Canonical()
}
