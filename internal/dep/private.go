package dep

import "strings"

// PrivateNames is a set of canonical artifacts and npm scopes whose names must not leave the machine.
type PrivateNames map[Artifact]bool

// Add puts names into the set. One that ends in "/*" stands for a scope.
func (p PrivateNames) Add(names []Artifact) {
	for _, name := range names {
		p[name] = true
	}
}

// Has reports whether the artifact, or its scope, is private.
func (p PrivateNames) Has(a Artifact) bool {
	if len(p) == 0 {
		return false
	}
	scope, _, scoped := strings.Cut(a.Name, "/")
	return p[a.Canonical()] || scoped && p[Artifact{Type: a.Type, Name: scope + "/*"}]
}
