// Package advisory holds OSV records, cut down to what matching and display need.
package advisory

import (
	"errors"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

var (
	// ErrNotFound says that a source has no such record or file.
	ErrNotFound = errors.New("not found")
	// ErrMalformed says that a text could be read, but is no record.
	ErrMalformed = errors.New("not an OSV record")
	// ErrTooLarge says that data is past a limit, so asking again will not help.
	ErrTooLarge = errors.New("too large")
)

// FiledUnderError is ErrNotFound from a source that knows the id as an alias of other records.
type FiledUnderError struct{ IDs []string }

func (e FiledUnderError) Error() string {
	return "not found, but an alias of " + strings.Join(e.IDs, ", ")
}

func (FiledUnderError) Unwrap() error { return ErrNotFound }

// Stamp names one revision of a record.
type Stamp struct {
	ID       string    `json:"id"`
	Modified time.Time `json:"modified"`
}

// Record is one OSV record. A withdrawn one has no advisories.
type Record struct {
	Stamp
	Withdrawn  bool
	Aliases    []string
	Advisories []Advisory
}

// Advisory is what one record says about one artifact.
// The cbor keys are the index's stored form: add new ones, and never reuse one.
type Advisory struct {
	// Artifact is canonical.
	Artifact dep.Artifact `cbor:"-"`
	// Package is the import path that a record names in place of the Go module; empty for the module itself.
	Package string   `cbor:"-"`
	ID      string   `cbor:"1,keyasint"`
	Aliases []string `cbor:"2,keyasint,omitempty"`
	// Summary is one line without control characters.
	Summary string `cbor:"3,keyasint,omitempty"`
	// Vectors are CVSS vectors, the newest version of the standard first.
	Vectors []string `cbor:"4,keyasint,omitempty"`
	// Label is the publisher's word for the severity.
	Label   string `cbor:"5,keyasint,omitempty"`
	Malware bool   `cbor:"6,keyasint,omitempty"`
	// Informational is the kind of a notice that is no vulnerability, such as "unmaintained".
	Informational string  `cbor:"7,keyasint,omitempty"`
	Entries       []Entry `cbor:"8,keyasint,omitempty"`
}

// Entry is a set of affected versions.
type Entry struct {
	// Subpath, in lower case, confines the entry to one folder or workflow of an action's repository.
	Subpath string  `cbor:"1,keyasint,omitempty"`
	Ranges  []Range `cbor:"2,keyasint,omitempty"`
	// Versions are the listed ones that no range holds.
	Versions []string `cbor:"3,keyasint,omitempty"`
	// Vague says that versions beyond these may be affected: there are none, or a range could not be read.
	Vague bool `cbor:"4,keyasint,omitempty"`
	// LastKnown is GitHub's hint at the end of a range that has none, such as "< 0.2.6".
	LastKnown string `cbor:"5,keyasint,omitempty"`
	// Releases are the affected ones in the project's own numbering. The Go vulnerability database gives them
	// beside a range without end when it cannot map them to module versions.
	Releases []Range `cbor:"6,keyasint,omitempty"`
	// Code is empty when the record does not say which code has the flaw, or was stored by an earlier reader.
	Code []Code `cbor:"7,keyasint,omitempty"`
	// Release confines the entry to one release of a distribution, as OSV writes it: "12" or "v3.19".
	Release string `cbor:"8,keyasint,omitempty"`
	// Urgency is Debian's rating in that release; empty when it has given none.
	Urgency string `cbor:"9,keyasint,omitempty"`
}

// Range is one unbroken run of affected versions, with bounds as the record writes them.
type Range struct {
	// To is empty for a range without end.
	From string `cbor:"1,keyasint,omitempty"`
	To   string `cbor:"2,keyasint,omitempty"`
	End  End    `cbor:"3,keyasint,omitempty"`
}

// End says what the upper bound of a range is.
type End uint8

// The ends.
const (
	// Limit is outside the range, but names no fix.
	Limit End = iota
	// Fixed is a release to upgrade to.
	Fixed
	// LastAffected is inside the range.
	LastAffected
)

// Describes reports whether records that bear the reference's name are about its content.
// They may not be when it comes from a fork, an archive or another registry.
func Describes(ref dep.Reference) bool {
	if ref.Type == ecosystem.GitHubAction && ref.Origin == dep.Git {
		return strings.Count(ref.Name, "/") == 1 // One on another forge has its host before owner/repo.
	}
	return ref.Origin == dep.Registry
}
