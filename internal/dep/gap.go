package dep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// Gap is a part of a file that was not examined. Line 0 means the whole file.
type Gap struct {
	Line     int            `cbor:"1,keyasint,omitempty"`
	Reason   string         `cbor:"2,keyasint"`
	Decisive bool           `cbor:"3,keyasint,omitempty"`
	Kind     report.GapKind `cbor:"4,keyasint,omitempty"`
	// Types is set by the loader from the file's format, unless the reader has set it.
	Types report.Types `cbor:"5,keyasint,omitempty"`
	// UnlessLocked marks a gap that a lockfile for the manifest closes.
	UnlessLocked bool `cbor:"12,keyasint,omitempty"`
}

// In places the gap in a file of a repository.
func (g Gap) In(repository, file string) report.Gap {
	at := report.Location{Repository: repository, File: file, Line: g.Line}
	return report.Gap{At: at, Kind: g.kind(), Types: g.Types, Reason: g.Reason, Decisive: g.Decisive}
}

// kind also serves the gaps that version 0.1.0 stored, which have none. Migration 004 follows the same rule.
func (g Gap) kind() report.GapKind {
	switch {
	case g.Kind != "":
		return g.Kind
	case g.Decisive || g.Line == 0:
		return report.GapUnreadable
	default:
		return report.GapUnresolved
	}
}

// Unresolved records a gap that leaves the verdict alone.
func (f *Facts) Unresolved(line int, format string, args ...any) {
	f.Gaps = append(f.Gaps, Gap{Line: line, Kind: report.GapUnresolved, Reason: fmt.Sprintf(format, args...)})
}

// Unreadable records a gap that could hide an advisory.
func (f *Facts) Unreadable(line int, format string, args ...any) {
	f.Gaps = append(f.Gaps, Gap{Line: line, Kind: report.GapUnreadable, Reason: fmt.Sprintf(format, args...), Decisive: true})
}

// UnresolvedLines lists where a reference could not be resolved, each line once.
func (f Facts) UnresolvedLines() []int {
	var lines []int
	for _, gap := range f.Gaps {
		if gap.Line > 0 && !gap.Decisive {
			lines = append(lines, gap.Line)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// SetOf is the set of one or more types.
func SetOf(first ecosystem.Type, others ...ecosystem.Type) report.Types {
	names := []string{string(first)}
	for _, kind := range others {
		names = append(names, string(kind))
	}
	return report.Types(strings.Join(names, " "))
}

// HasAdvisories reports whether OSV covers any of the types.
func HasAdvisories(types report.Types) bool {
	return slices.ContainsFunc(ecosystem.Types(), func(kind ecosystem.Type) bool { return kind.OSV() != "" && types.Includes(string(kind)) })
}

// BearsOn reports whether a gap could hide something about any of the references.
func BearsOn(gap report.Gap, refs []Reference) bool {
	return gap.Types == report.AnyType || slices.ContainsFunc(refs, func(ref Reference) bool { return gap.Types.Includes(string(ref.Type)) })
}

// UnreadableUnlessLocked records a part of a manifest that only running it would tell. Its lockfile tells it too.
func (f *Facts) UnreadableUnlessLocked(line int, reason string) {
	f.Gaps = append(f.Gaps, Gap{Line: line, Kind: report.GapUnreadable, Reason: reason, Decisive: true, UnlessLocked: true})
}
