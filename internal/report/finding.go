package report

import (
	"cmp"
	"slices"
)

// Finding is one thing that a person should know about.
type Finding struct {
	Rule RuleID
	// Key is the fingerprint. It starts with the repository and holds no line number.
	Key       string
	Message   string
	Severity  Severity
	Certainty Certainty
	At        Location
	// Reach lists every place that the finding touches.
	Reach  []Impact
	Detail Detail
	// Fails is set by pipeline.Gate on the findings that fail it.
	Fails bool
}

// Impact is one place that a finding touches.
type Impact struct {
	At   Location
	Spec string
	// Arrives, and the rest, are for a consumer that a change to a published artifact reaches.
	Arrives Arrival
	// Uses are the lines that pass or read what changed.
	Uses []Location
	// Via is the chain between the changed artifact and this place; empty for a direct consumer.
	Via    []Hop
	Owners []string
}

// Certainty says how sure a finding is. The zero value is Unknown, which is still reported.
type Certainty uint8

// The certainties, least sure first.
const (
	// Unknown: the pin or the advisory names no versions that can be compared.
	Unknown Certainty = iota
	// Possible: a moving tag with a fix within it, or a peer range that someone else resolves.
	Possible
	// Affected: the pin is, or can resolve to, a version that the finding covers.
	Affected
)

func (c Certainty) String() string {
	return [...]string{"unknown", "possible", "affected"}[c]
}

// Detail is the part of a finding that belongs to its rule.
type Detail interface{ detail() }

// Artifact is a dependency as one place pins it.
type Artifact struct {
	Type, Name string
	// Spec is the text as written; empty for a package that only a lockfile names.
	Spec string
	// Version is the one version in use; empty when the spec leaves it open.
	Version string
}

// Usage is the detail of the rules about pinning.
type Usage struct {
	Artifact Artifact
}

// Vulnerability is one flaw, under all its names, as it reaches one pin.
type Vulnerability struct {
	Artifact Artifact
	// ID is the preferred one of Records, the ids of the OSV records that match the pin.
	ID      string
	Records []string
	// Aliases are the flaw's other ids.
	Aliases []string
	Summary string
	// Score is the CVSS score of Vector. Without a vector it is 0, and the severity comes from a label.
	Score  float64
	Vector string
	// FixedIn is the smallest later version that clears this flaw; empty when none is named.
	FixedIn string
	// Upgrade is the smallest later version that clears every advisory of the package that has a fix.
	// ClearsAll says that no advisory is left at that version.
	Upgrade   string
	ClearsAll bool
	// AtLeast says that the version in use is not known and may be later, so that a fix is only a minimum.
	AtLeast bool
	// Paths lead from a direct dependency to the package, each step as name@version, shortest first.
	Paths [][]string
	// Note says why the certainty is not Affected, or passes on a hint from the record.
	Note string
	// Informational is the kind of a notice that is no vulnerability, such as "unmaintained". It never gates.
	Informational string
	Malware       bool
	Dev           bool
	// Unlikely marks a SHA whose version comment lies outside the advisory: it ranks last, but stays.
	Unlikely bool
}

func (Usage) detail()         {}
func (Vulnerability) detail() {}

// Artifact is the dependency that the finding is about; the zero value for other kinds.
func (f Finding) Artifact() Artifact {
	switch detail := f.Detail.(type) {
	case Vulnerability:
		return detail.Artifact
	case Usage:
		return detail.Artifact
	case Break:
		return detail.Artifact
	case Downstream:
		return detail.Artifact
	default:
		return Artifact{}
	}
}

// Names lists every id of the flaw.
func (v Vulnerability) Names() []string { return slices.Concat(v.Records, v.Aliases) }

// Pin is the version in use, else the spec.
func (a Artifact) Pin() string { return cmp.Or(a.Version, a.Spec) }
