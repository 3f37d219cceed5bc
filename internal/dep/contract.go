package dep

import "github.com/blastradius/blastradius/internal/ecosystem"

// The cbor keys here are the index's stored form: add new ones, and never reuse one.

// MemberKind is a part of the interface between a producer and its callers.
type MemberKind uint8

// The kinds. The index stores the numbers of those that callers mention.
const (
	// Input is a variable, an input, or a key of a chart's values, written as a dotted path.
	Input MemberKind = iota
	Secret
	Output
	// Provider is a Terraform provider that a module constrains.
	Provider
	// Entry marks the file that makes a folder or workflow callable.
	Entry
	// Passed is a key of a chart's values that is still read, whatever values.yaml says. Open ones take in all below them.
	Passed
	// Permission is a scope of the token that a reusable workflow asks its caller for.
	Permission
)

// IsOffered reports whether callers use such a member by name, so that its removal can break them.
func (k MemberKind) IsOffered() bool {
	return k != Provider && k != Entry && k != Passed && k != Permission
}

// String is the usual word for the kind.
func (k MemberKind) String() string {
	return map[MemberKind]string{Input: "input", Secret: "secret", Output: "output", Provider: "provider", Entry: "file", Permission: "permission"}[k]
}

// AnyOutput is the name of what a caller reads when it takes all of a module's outputs as one value.
const AnyOutput = "*"

// Member is one thing that a producer offers or asks for.
type Member struct {
	Kind           MemberKind
	Name           string
	File           string
	Line           int
	Required, Open bool
	// Spec is a provider's constraint, or a permission's level.
	Spec string
	Type ValueType
	// Purpose is a digest of the description, by which a renamed input is known; 0 for none.
	Purpose uint32
}

// Call is what one reference passes and reads, as names and never values. One that has nothing to tell is not kept.
type Call struct {
	Artifact
	Subpath string `cbor:"3,keyasint,omitempty"`
	// Line is the reference's.
	Line int `cbor:"4,keyasint"`
	// Label is the name under which the other files of a Terraform module read its outputs.
	Label string    `cbor:"5,keyasint,omitempty"`
	Names []Mention `cbor:"6,keyasint,omitempty"`
	// Hidden says that it may pass inputs which cannot be seen here, and Inherits that it passes every secret.
	Hidden   bool `cbor:"7,keyasint,omitempty"`
	Inherits bool `cbor:"8,keyasint,omitempty"`
	// Detailed is false in the calls that version 0.1.0 stored. They lack shapes, imported values, and the fields below.
	Detailed bool `cbor:"9,keyasint,omitempty"`
	// Permissions are those granted to a reusable workflow; nil where the repository's default applies.
	Permissions *Permissions `cbor:"10,keyasint,omitempty"`
	// Disabled marks a subchart that its condition or tags switch off.
	Disabled bool `cbor:"11,keyasint,omitempty"`
}

// Permissions is a permissions block of a workflow. A scope that it does not list has no access.
type Permissions struct {
	Line   int               `cbor:"1,keyasint"`
	Levels []PermissionLevel `cbor:"2,keyasint,omitempty"`
}

// PermissionLevel is "none", "read" or "write" for one scope.
type PermissionLevel struct {
	Scope string `cbor:"1,keyasint"`
	Level string `cbor:"2,keyasint"`
	Line  int    `cbor:"3,keyasint"`
}

const (
	// AllScopes is the scope of read-all and write-all.
	AllScopes = "all"
	// SwitchesOn is the name of a mention by which a values file enables a subchart.
	SwitchesOn = "*enabled"
	// AnyForm is the Spec of a Passed value whose type a template checks, so that it takes more than one.
	AnyForm = "any"
	// HeaderLabel is the label of a local call that GitLab's spec:include makes.
	HeaderLabel = "spec"
)

// Mention is a caller's use of one member.
type Mention struct {
	Kind MemberKind `cbor:"1,keyasint,omitempty"`
	Name string     `cbor:"2,keyasint,omitempty"`
	// File is empty for the file of the call.
	File string `cbor:"3,keyasint,omitempty"`
	Line int    `cbor:"4,keyasint,omitempty"`
	// Shape is that of the value that is passed.
	Shape Shape `cbor:"5,keyasint,omitempty"`
	// TriedFirst are the outputs that try() reads before it falls back to this one.
	TriedFirst []string `cbor:"6,keyasint,omitempty"`
}

// Publication is an artifact that a repository produces.
type Publication struct {
	Artifact
	// File and Line say where that shows; File is empty for one that goes by the repository's own name.
	File string `cbor:"3,keyasint,omitempty"`
	Line int    `cbor:"4,keyasint,omitempty"`
	// Folder is what it is made from, "." for the whole repository. Recipe is an image's Dockerfile, where that is known.
	Folder string `cbor:"5,keyasint"`
	Recipe string `cbor:"6,keyasint,omitempty"`
	// Version is the one that its manifest gives it.
	Version string `cbor:"7,keyasint,omitempty"`
	// Tags are the fixed tags that an image is pushed as. Each push replaces what they point to.
	Tags []PushedTag `cbor:"8,keyasint,omitempty"`
	// Target is the stage of the recipe that is built, in lower case; empty for the last.
	Target string `cbor:"9,keyasint,omitempty"`
}

// PushedTag is one tag of an image.
type PushedTag struct {
	Name string `cbor:"1,keyasint"`
	// OnMerge says that a push to a branch publishes it.
	OnMerge bool `cbor:"2,keyasint,omitempty"`
	// Declared says that it stands in a Bake or Compose file, which does not say when it is pushed.
	Declared bool `cbor:"3,keyasint,omitempty"`
}

// A file does not know which repository it is in, so these stand for that in the name of an image that it pushes.
const (
	OwnHost  = "own-host.invalid"
	OwnOwner = "own--owner"
	OwnName  = "own--name"
)

// Ownership is one rule of a CODEOWNERS file.
type Ownership struct {
	Pattern string   `cbor:"1,keyasint,omitempty"`
	Owners  []string `cbor:"2,keyasint,omitempty"`
	// Section is the name of GitLab's section, in lower case; empty outside any.
	Section string `cbor:"3,keyasint,omitempty"`
}

// AddCall says what the reference that was added last passes and reads.
func (f *Facts) AddCall(call Call) {
	last := f.References[len(f.References)-1]
	call.Artifact, call.Line, call.Detailed = last.Artifact, last.Span.Line, true
	if call.Subpath == "" {
		call.Subpath = last.Subpath
	}
	// A call of a reusable workflow is kept even if it grants nothing, to tell it from one that was stored without permissions.
	isWorkflow := last.Type == ecosystem.GitHubAction && IsYAML(last.Subpath)
	if isWorkflow || len(call.Names) > 0 || call.Label != "" || call.Hidden || call.Inherits || call.Subpath != last.Subpath {
		f.Calls = append(f.Calls, call)
	}
}

// AddLocal records a call of a part of the same repository, whose path from the top is the call's Subpath.
func (f *Facts) AddLocal(t ecosystem.Type, line int, call Call) {
	call.Type, call.Line, call.Detailed = t, line, true
	f.Locals = append(f.Locals, call)
}
