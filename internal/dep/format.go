package dep

import (
	"errors"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/tree"
)

// Format reads one kind of file. The first format that matches a path reads it.
type Format struct {
	Name string
	// Version is raised when Parse gives other facts for the same text, so that its files are read again.
	Version int
	// Types are the artifact types that its files can refer to. Their gaps bear on these alone.
	Types report.Types
	// Lockfile says that a package manager writes its files.
	Lockfile bool
	// Generic says that it takes every file of a syntax, such as YAML, and that most of them hold no dependency.
	Generic bool
	// Match is given every path in a repository, so it must be cheap.
	Match func(path string) bool
	// Sniff, if set, is given the first HeadSize bytes of a file that the user named. True means that this format reads it, whatever its name.
	Sniff func(head string) bool
	// Skip, if set, is given the first HeadSize bytes of a longer file. True means that the file has no facts, and is not read further.
	Skip func(head string) bool
	// Parse adds what the source says to the facts. What it added before an error is kept.
	Parse func(Source, *Facts) error
}

// HeadSize is how much of a file Format.Skip sees.
const HeadSize = 4096

// ErrExcluded is what Source.Read returns for a file that the user has excluded.
var ErrExcluded = errors.New("the file is excluded")

// Source is a file to parse.
type Source struct {
	// Path is relative to the repository, with "/".
	Path string
	// Text is UTF-8 with LF line ends and no byte order mark, however the file was saved.
	Text string
	// Read gives the text of another file, by its path in the repository.
	// The source is parsed again when that file changes, appears or goes.
	Read func(path string) (string, error)
	// Details asks for Package.Details, which only a bill of materials needs.
	Details bool
	// POMs finds those outside the repository; nil for none.
	POMs POMSource
	// IsExcluded tells the packages that a gap must not name; nil for none.
	IsExcluded func(Artifact) bool
	// Share backs Shared; nil where nothing is shared.
	Share func(key string, compute func(Source) any) any
}

// Shared computes a value once for all the files of a tree that ask with the same key.
// What compute reads does not count as read by this file.
func (s Source) Shared(key string, compute func(Source) any) any {
	if s.Share == nil {
		return compute(s)
	}
	return s.Share(key, compute)
}

// Facts is what one file says, before files are linked to each other.
// The cbor keys are the index's stored form: add new ones, and never reuse one.
type Facts struct {
	References []Reference   `cbor:"1,keyasint,omitempty"`
	Lock       *Lock         `cbor:"2,keyasint,omitempty"`
	Declares   []Declaration `cbor:"3,keyasint,omitempty"`
	Gaps       []Gap         `cbor:"4,keyasint,omitempty"`
	Project    *Project      `cbor:"5,keyasint,omitempty"`
	Calls      []Call        `cbor:"6,keyasint,omitempty"`
	// Reads are the outputs of Terraform modules that the file reads, or the values that it passes to subcharts, each as LABEL.NAME.
	Reads     []Mention     `cbor:"7,keyasint,omitempty"`
	Publishes []Publication `cbor:"8,keyasint,omitempty"`
	Owners    []Ownership   `cbor:"9,keyasint,omitempty"`
	// Locals are the calls of the repository's own modules, workflows, included files and subcharts.
	Locals []Call `cbor:"10,keyasint,omitempty"`
	// PushesOnMerge says that a push to a branch runs `bake` or `compose push`, which publish the tags that other files declare.
	PushesOnMerge bool `cbor:"11,keyasint,omitempty"`
	// Members are read only when two revisions are compared, and never stored.
	Members  []Member  `cbor:"-"`
	Capture  Capture   `cbor:"14,keyasint,omitempty"`
	Settings *Settings `cbor:"15,keyasint,omitempty"`
	// Overrides are applied when files are linked.
	Overrides []Override `cbor:"24,keyasint,omitempty"`
	// POM lets other repositories resolve against this one.
	POM *POM `cbor:"40,keyasint,omitempty"`
	// Implied are versions in use that no manifest asks for: Go's standard library, and the components of an SBOM.
	Implied  []Reference `cbor:"30,keyasint,omitempty"`
	Runtimes []Runtime   `cbor:"31,keyasint,omitempty"`
	// Locator is set only while the file is being parsed.
	Locator *Locator `cbor:"-"`
}

// Capture is kept for a file in which an agent may record references: one that no format reads, or that has a gap.
type Capture struct {
	// Digest marks the file's content. What was recorded lapses when it changes.
	Digest string `cbor:"1,keyasint,omitempty"`
	// Asked says that an agent was asked about this content, or answered unasked.
	Asked bool `cbor:"2,keyasint,omitempty"`
}

// Declaration is a package that the repository itself defines, or keeps from the public.
type Declaration struct {
	// A Name that ends in "/*" stands for a whole npm scope.
	Artifact
	// Private names are never sent to OSV.
	Private bool `cbor:"3,keyasint,omitempty"`
}

// Add records a reference, given the tokens in which its name and its spec are written.
// Its line is the name's. A spec token whose text is not ref.Spec is ignored, as the spec is then computed.
func (f *Facts) Add(name, spec tree.Token, ref Reference) {
	f.References = append(f.References, f.placed(name, spec, ref))
}

// Imply is Add for Facts.Implied.
func (f *Facts) Imply(name, spec tree.Token, ref Reference) {
	f.Implied = append(f.Implied, f.placed(name, spec, ref))
}

func (f *Facts) placed(name, spec tree.Token, ref Reference) Reference {
	if spec.Text != ref.Spec {
		spec = tree.Token{Line: spec.Line}
	}
	ref.Span = f.Locator.Span(name, spec)
	return ref
}

// Named is the format of the files that have one name, in any folder, and refer to one type.
func Named(name string, version int, kind ecosystem.Type, parse func(Source, *Facts) error) Format {
	inFolder := "/" + name
	match := func(path string) bool { return path == name || strings.HasSuffix(path, inFolder) }
	return Format{Name: name, Version: version, Types: SetOf(kind), Match: match, Parse: parse}
}
