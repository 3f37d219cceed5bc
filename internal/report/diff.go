package report

import (
	"fmt"
	"strings"
)

// Diff is what a diff reaches: other repositories and their call sites in the findings, and this one's pages.
type Diff struct {
	Report
	// Changed counts its files.
	Changed int
	Routes  Routes
	// FailsOnUnmapped says that the gate failed because a file maps to no route.
	FailsOnUnmapped bool
}

// Arrival is when a change reaches a consumer, soonest first. The zero value is for findings that have no such time.
type Arrival uint8

// The arrivals.
const (
	// AtMerge: it tracks a branch, or an image's floating tag.
	AtMerge Arrival = iota + 1
	// AtRelease: its range or moving tag admits the next version.
	AtRelease
	// AtUnknown: its range cannot be read, so it may admit the next version.
	AtUnknown
	// AtBump: it is pinned, and is reached only when someone upgrades it.
	AtBump
)

func (a Arrival) String() string { return [...]string{"", "merge", "release", "unknown", "bump"}[a] }

// Arrivals counts rows by arrival: "1 at merge, 3 at bump".
func Arrivals(reach []Impact) string {
	var counts [AtBump + 1]int
	for _, row := range reach {
		counts[row.Arrives]++
	}
	var parts []string
	for arrival := AtMerge; arrival <= AtBump; arrival++ {
		if counts[arrival] > 0 {
			when := arrival.String()
			if arrival == AtUnknown {
				when = "an unknown time"
			}
			parts = append(parts, fmt.Sprintf("%d at %s", counts[arrival], when))
		}
	}
	return strings.Join(parts, ", ")
}

// Break is the detail of a change to an interface. The artifact's Version is what it is released as.
type Break struct {
	Artifact Artifact
	Subpath  string
	// Kind is such as "variable-removed", Name is the member's, and Summary words both.
	Kind, Name, Summary string
	// Successor is the name or place that seems to replace a removed export; empty for none. Summary has it too.
	Successor string
	// Ignored says that the call sites still run, but what they pass no longer has any effect.
	Ignored bool
}

// Downstream is the detail of a changed artifact that has consumers.
type Downstream struct {
	Artifact Artifact
	Subpath  string
}

func (Break) detail()      {}
func (Downstream) detail() {}

// Hop is an artifact that carries a change on to its own consumers.
type Hop struct{ Repository, Artifact string }

// Move is what a version would mean for one reference.
type Move struct {
	// Status is "floats" (its spec admits the version), "behind", "there", "ahead" or "unknown".
	Status string
	// Clears and Brings are the ids of advisories.
	Clears, Brings []string
}
