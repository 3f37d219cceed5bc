package report

import (
	"slices"
	"strings"
)

// Gap is something that could not be examined. Reason is for people: no logic reads it.
type Gap struct {
	At     Location
	Kind   GapKind
	Types  Types
	Reason string
	// Decisive marks a gap that could change the answer, so the verdict is Incomplete.
	Decisive bool
	// Untouched marks one that the base of a change has too, in files that the change leaves alone.
	Untouched bool
}

// GapKind says why something was not examined. The values are stored in the index and printed in JSON.
type GapKind string

// The kinds of gap. The zero value is for one that fits none of them.
const (
	// GapUnreadable is a file, or a part of one, that could not be parsed.
	GapUnreadable GapKind = "unreadable"
	// GapUnsupported is a dependency file of a kind that has no reader.
	GapUnsupported GapKind = "unsupported"
	// GapSkipped is a file or folder that was not looked at, such as a submodule.
	GapSkipped GapKind = "skipped"
	// GapUnresolved is one reference whose name or version could not be worked out.
	GapUnresolved GapKind = "unresolved"
	// GapUnlocked is a manifest whose lockfile is missing or out of date.
	GapUnlocked GapKind = "unlocked"
	// GapStale is a repository whose rows in the index are old or missing.
	GapStale GapKind = "stale"
	// GapAdvisories is advisory data that is missing or old.
	GapAdvisories GapKind = "advisories"
	// GapSettings is something that the repository's own settings keep out of the answer, or no longer do.
	GapSettings GapKind = "settings"
)

// HidesFile reports whether a gap of this kind may stand for any number of references.
func (k GapKind) HidesFile() bool {
	return k == GapUnreadable || k == GapUnsupported || k == GapSkipped
}

// Types is the set of artifact types that a gap bears on, separated by spaces so that gaps stay comparable.
type Types string

const (
	// AnyType is for a gap that could hide an artifact of any type.
	AnyType Types = ""
	// NoType is for a gap that hides no artifact, such as one in CODEOWNERS.
	NoType Types = "none"
)

// Includes reports whether the set holds the named type.
func (t Types) Includes(name string) bool {
	return t == AnyType || slices.Contains(t.Names(), name)
}

// Names lists the set. It is empty for AnyType.
func (t Types) Names() []string { return strings.Fields(string(t)) }

// Decisive reports whether any of the gaps could change the answer.
func Decisive(gaps []Gap) bool {
	return slices.ContainsFunc(gaps, func(gap Gap) bool { return gap.Decisive })
}

// ForInventory keeps unsupported and skipped files from being decisive. It is for an answer that only
// says what was read, such as that of `index`: it names those files, and gives no verdict on them.
func ForInventory(gaps []Gap) []Gap {
	gaps = slices.Clone(gaps)
	for i, gap := range gaps {
		if gap.Kind == GapUnsupported || gap.Kind == GapSkipped {
			gaps[i].Decisive = false
		}
	}
	return gaps
}
