package dep

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
)

// PrivateNames is a set of canonical artifacts and npm scopes whose names must not leave the machine.
type PrivateNames map[Artifact]bool

// Add puts names into the set. One that ends in "/*" stands for a scope.
func (p PrivateNames) Add(names []Artifact) {
	for _, name := range names {
		p[name] = true
	}
}

// HasPackage reports whether the artifact itself is marked private.
func (p PrivateNames) HasPackage(a Artifact) bool {
	return len(p) > 0 && p[a.Canonical()]
}

// HasScope reports whether the artifact's scope has a registry of its own.
func (p PrivateNames) HasScope(a Artifact) bool {
	return len(p) > 0 && a.Type == ecosystem.NPMPackage && p[scopeOf(a)]
}

// scopeOf is the name that stands for the artifact's npm scope; the zero value when it has none.
func scopeOf(a Artifact) Artifact {
	scope, _, scoped := strings.Cut(a.Name, "/")
	if !scoped {
		return Artifact{}
	}
	return Artifact{Type: a.Type, Name: scope + "/*"}
}

// ScopeRegistries maps each npm scope that has its own registry to the folders whose settings say so.
type ScopeRegistries map[Artifact][]string

// ScopeRegistries gathers what the repository's .npmrc files and their like say.
func (r Repository) ScopeRegistries() ScopeRegistries {
	registries := ScopeRegistries{}
	for _, file := range r.Files {
		for _, declared := range file.Declares {
			if declared.Private && strings.HasSuffix(declared.Name, "/*") {
				registries[declared.Artifact] = append(registries[declared.Artifact], path.Dir(file.Path))
			}
		}
	}
	return registries
}

// Origin is where a reference comes from when it is installed in a folder.
// Settings govern their own folder and those below it.
func (s ScopeRegistries) Origin(ref Reference, dir string) Origin {
	if len(s) == 0 || ref.Type != ecosystem.NPMPackage || ref.Origin != Registry {
		return ref.Origin
	}
	governs := func(folder string) bool { return folder == "." || strings.HasPrefix(dir+"/", folder+"/") }
	if slices.ContainsFunc(s[scopeOf(ref.Artifact)], governs) {
		return PrivateRegistry
	}
	return Registry
}

// Apply sets the origin of each reference and pin. A locked pin is installed from its lockfile's folder.
func (s ScopeRegistries) Apply(inventory *Inventory) {
	if len(s) == 0 {
		return
	}
	for i, ref := range inventory.References {
		inventory.References[i].Origin = s.Origin(ref, path.Dir(ref.File))
	}
	for i := range inventory.Pins {
		pin := &inventory.Pins[i]
		pin.Origin = s.Origin(pin.Reference, path.Dir(cmp.Or(pin.Lockfile, pin.File)))
	}
}
