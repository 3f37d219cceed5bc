package dep

import (
	"slices"

	"github.com/blastradius/blastradius/internal/tree"
)

// Override changes what a package manager or Kustomize uses for an artifact, which another file may ask for.
// The cbor keys are the index's stored form: add new ones, and never reuse one.
type Override struct {
	// Of is the name that is asked for.
	Of string `cbor:"1,keyasint"`
	// Only limits a Go replacement to one version of the module.
	Only string `cbor:"2,keyasint,omitempty"`
	// With is what is used instead, at the override's line. Its File is empty.
	With   Reference `cbor:"3,keyasint"`
	Effect Effect    `cbor:"4,keyasint,omitempty"`
}

// Effect is what an override does to a direct dependency.
type Effect uint8

// The effects.
const (
	// Replaces wins whatever the dependency's range admits.
	Replaces Effect = iota
	// Narrows chooses among the versions that the range admits.
	Narrows
	// Indirect applies only below another package, or to some versions, so the dependency keeps its range.
	Indirect
)

// AddOverride records an override. The tokens are those of its With, as for Add.
func (f *Facts) AddOverride(name, spec tree.Token, override Override) {
	override.With = f.placed(name, spec, override.With)
	f.Overrides = append(f.Overrides, override)
}

// Unlocked records a gap that could hide an advisory, unless a lockfile decides the manifest.
func (f *Facts) Unlocked(line int, reason string) {
	f.Unreadable(line, "%s", reason)
	f.Gaps[len(f.Gaps)-1].UnlessLocked = true
}

// IsForDevelopment reports whether a requirements file's name marks all of it as for development.
func (f *Facts) IsForDevelopment() bool { return f.Project != nil && f.Project.Development }

// removeOverrides keeps an override whose replacement alone is unwanted, without its name.
func (f *Facts) removeOverrides(unwanted func(Artifact) bool) {
	f.Overrides = slices.DeleteFunc(f.Overrides, func(o Override) bool { return unwanted(Artifact{Type: o.With.Type, Name: o.Of}) })
	for i := range f.Overrides {
		if with := &f.Overrides[i].With; with.Name != "" && unwanted(with.Artifact) {
			with.Name, with.Spec = "", ""
		}
	}
}
