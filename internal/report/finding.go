package report

import (
	"cmp"
	"context"
	"log/slog"
	"time"
)

// Finding is one thing that a person should know about.
type Finding struct {
	Rule RuleID
	// Subject tells it from the repository's other findings of the rule. It is a part of Key, and holds no line number.
	Subject string
	// Message is empty for the rules about advisories, drift and end of life, which reporters word from the detail.
	Message   string
	Severity  Severity
	Certainty Certainty
	Scope     FindingScope
	// Fails is set by pipeline.Gate on the findings that fail it.
	Fails bool
	At    Location
	// Owners are those that CODEOWNERS gives the finding's places.
	Owners []string
	// Reach lists every place that the finding touches.
	Reach  []Impact
	Detail Detail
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
	// Wanted and Lead are for drift: what this repository has, and what it lags behind.
	Wanted string
	Lead   *Lead
}

// Lead is the version of a shared artifact that the others lag behind.
type Lead struct {
	Version      string
	Repositories []string
}

// EndOfLife is the detail of an image or runtime whose support has ended, or soon will. Products and cycles have endoflife.date's names.
type EndOfLife struct {
	Artifact       Artifact
	Product, Cycle string
	// Ends is zero where only the fact is known.
	Ends time.Time
	// Successor is the nearest supported cycle, and SuccessorCodename its other name; empty for none.
	Successor, SuccessorCodename string
}

func (EndOfLife) detail()     {}
func (Usage) detail()         {}
func (Vulnerability) detail() {}

// Key is the fingerprint. It starts with the repository and holds no line number.
func (f Finding) Key() string {
	key := f.At.Repository + ":" + string(f.Rule) + ":" + f.Subject
	if f.Rule == RuleAdvisory {
		return key + ":" + f.Vulnerability().ID + ":" + f.At.File
	}
	return key
}

// CompareKeys orders two findings by the parts of their keys.
func CompareKeys(a, b *Finding) int {
	if a.At.Repository != b.At.Repository {
		return cmp.Compare(a.At.Repository, b.At.Repository)
	}
	return cmp.Or(
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Subject, b.Subject),
		cmp.Compare(a.Vulnerability().ID, b.Vulnerability().ID), cmp.Compare(a.At.File, b.At.File),
	)
}

// Artifact is the dependency that the finding is about; the zero value for other kinds.
func (f Finding) Artifact() Artifact {
	switch detail := f.Detail.(type) {
	case Vulnerability:
		return detail.Artifact
	case Usage:
		return detail.Artifact
	case Break:
		return detail.Artifact
	case EndOfLife:
		return detail.Artifact
	case Downstream:
		return detail.Artifact
	default:
		return Artifact{}
	}
}

// Pin is the version in use, else the spec.
func (a Artifact) Pin() string { return cmp.Or(a.Version, a.Spec) }

// Narrate logs the key of each finding, so that the answers of the front ends can be compared.
func Narrate(log *slog.Logger, findings []Finding) {
	if !log.Enabled(context.Background(), slog.LevelDebug) {
		return
	}
	for i := range findings {
		log.Debug("finding", "key", findings[i].Key())
	}
}
