package dep

// Reference is one place where a file names an artifact.
// The cbor keys are the index's stored form: add new ones, and never reuse one.
type Reference struct {
	Artifact
	// Spec is the version as written, operator intact; empty when there is none.
	Spec string `cbor:"3,keyasint,omitempty"`
	// Resolved is the version that a lockfile, or a chart's appVersion, selects.
	Resolved string `cbor:"4,keyasint,omitempty"`
	// File is filled in by the loader.
	File string `cbor:"-"`
	Span Span   `cbor:"5,keyasint"`
	// Alias is the name that the file gives the artifact, when that is not its own.
	Alias string `cbor:"6,keyasint,omitempty"`
	// Subpath is the folder or file inside an action, module or included project.
	Subpath string `cbor:"7,keyasint,omitempty"`
	// Hint is the version in a comment beside a commit SHA.
	Hint   string `cbor:"8,keyasint,omitempty"`
	Scope  Scope  `cbor:"9,keyasint,omitempty"`
	Origin Origin `cbor:"10,keyasint,omitempty"`
	// Catalog marks a range that is written once for the members of a workspace to inherit.
	Catalog bool `cbor:"11,keyasint,omitempty"`
	// Conditional marks one in a branch that may not be taken, so that a lockfile need not have it.
	Conditional bool `cbor:"15,keyasint,omitempty"`
	// Recorded marks what an agent read in a file that the parsers could not resolve.
	Recorded bool `cbor:"20,keyasint,omitempty"`
	// BaseOf lists, with spaces between, the stages of a Dockerfile that are built on this image. The last stage is also listed as LastStage.
	BaseOf string `cbor:"21,keyasint,omitempty"`
}

// Scope says who installs a dependency.
type Scope uint8

// The scopes. An optional dependency is installed, so it counts as Production.
const (
	Production Scope = iota
	Development
	// Peer is a range that the consumer of this package resolves, or a minimum version of Go.
	Peer
)

// Origin says where a dependency's content comes from.
type Origin uint8

// The origins.
const (
	// Registry is the type's usual source, or a mirror of it.
	Registry Origin = iota
	// Git is a repository. For a module, action or include the spec is the ref.
	Git
	// URL is an archive at an address.
	URL
	// PrivateRegistry is a registry that the file names in place of the usual one.
	PrivateRegistry
	// Folder is a crate on this disk. Cargo.lock does not tell the repository's own from a vendored copy of another's.
	Folder
)
