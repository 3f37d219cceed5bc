package dep

import (
	"slices"

	"github.com/blastradius/blastradius/internal/tree"
)

// Runtime is a version of a language or tool that a workflow or a version file selects.
// The cbor keys are the index's stored form: add new ones, and never reuse one.
type Runtime struct {
	// Name is as the file has it, such as "node". For Java it is the distribution.
	Name string `cbor:"1,keyasint"`
	// Version is empty where an expression decides it.
	Version string `cbor:"2,keyasint,omitempty"`
	Span    Span   `cbor:"3,keyasint"`
	// InMatrix marks one of several versions that a workflow tests with.
	InMatrix bool `cbor:"4,keyasint,omitempty"`
	// File is filled in when files are linked.
	File string `cbor:"-"`
}

// AddRuntime records a runtime once, at the token of its version.
func (f *Facts) AddRuntime(at tree.Token, runtime Runtime) {
	runtime.Span = f.Locator.Columns(at, at)
	if !slices.Contains(f.Runtimes, runtime) {
		f.Runtimes = append(f.Runtimes, runtime)
	}
}
