package dep

// Lock is the graph in a lockfile, without the repository's own workspaces.
// The cbor keys are the index's stored form: add new ones, and never reuse one.
type Lock struct {
	Type     Type      `cbor:"1,keyasint"`
	Packages []Package `cbor:"2,keyasint,omitempty"`
}

// Package is one locked version.
type Package struct {
	_             struct{} `cbor:",toarray"`
	Name, Version string
	// Span has its columns filled in by the loader.
	Span   Span
	Scope  Scope
	Origin Origin
	// Needs are the package's dependencies, as indexes into Lock.Packages.
	Needs []int32
}
