package evaluate

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

// record is an advisory with its versions parsed.
type record struct {
	*advisory.Advisory
	intervals []version.Interval
	fixes     []version.Version
	// unordered are the listed versions that cannot be parsed, and so match only as text.
	unordered []string
	// vague says that versions beyond these may be affected.
	vague     bool
	lastKnown string
	// open are those of the intervals that the record narrows to some releases, in the project's own numbering.
	open, releases []version.Interval
}

func compile(advisories []advisory.Advisory, subpath string) []record {
	records := make([]record, len(advisories))
	for i := range advisories {
		records[i].Advisory = &advisories[i]
		for _, entry := range advisories[i].Entries {
			if entry.Subpath == "" || strings.HasPrefix(subpath+"/", entry.Subpath+"/") {
				records[i].add(advisories[i].Artifact.Type, entry)
			}
		}
	}
	return records
}

func (r *record) add(t ecosystem.Type, entry advisory.Entry) {
	r.vague, r.lastKnown = r.vague || entry.Vague, cmp.Or(r.lastKnown, entry.LastKnown)
	for _, run := range entry.Ranges {
		interval, ok := run.Interval(t)
		if !ok {
			r.vague = true
			continue
		}
		r.intervals = append(r.intervals, interval)
		if run.To == "" {
			r.narrow(t, interval, entry.Releases)
		}
		// RustSec writes 1.2.0-0 for "before any prerelease of 1.2.0", which is no release.
		if fix, ok := t.Versions().Parse(strings.TrimSuffix(run.To, "-0")); ok && run.End == advisory.Fixed {
			r.fixes = append(r.fixes, fix)
		}
	}
	for _, text := range entry.Versions {
		if interval, ok := t.Versions().Only(text); ok {
			r.intervals = append(r.intervals, interval)
		} else {
			r.unordered = append(r.unordered, text)
		}
	}
}

// narrow notes the releases that stand for an interval without end. A pseudo-version cannot be ordered
// among releases, so a list that has one as a bound narrows nothing.
func (r *record) narrow(t ecosystem.Type, open version.Interval, releases []advisory.Range) {
	var intervals []version.Interval
	var fixes []version.Version
	for _, run := range releases {
		interval, ok := run.Interval(t)
		if !ok || isPseudoVersion(run.From) || isPseudoVersion(run.To) {
			return
		}
		intervals = append(intervals, interval)
		if fix, ok := t.Versions().Parse(run.To); ok && run.End == advisory.Fixed {
			fixes = append(fixes, fix)
		}
	}
	if len(intervals) > 0 {
		r.open, r.releases, r.fixes = append(r.open, open), append(r.releases, intervals...), append(r.fixes, fixes...)
	}
}

func isPseudoVersion(text string) bool {
	return module.IsPseudoVersion("v" + strings.TrimPrefix(text, "v"))
}

func (r record) holds(v version.Version) bool {
	return countHolding(r.intervals, v) > 0 && !r.disputes(v)
}

// disputes reports whether only a narrowed interval holds the version, which is none of the listed releases.
func (r record) disputes(v version.Version) bool {
	open := countHolding(r.open, v)
	return open > 0 && open == countHolding(r.intervals, v) && countHolding(r.releases, v) == 0 && !isPseudoVersion(v.String())
}

func countHolding(intervals []version.Interval, v version.Version) int {
	count := 0
	for _, interval := range intervals {
		if interval.Contains(v) {
			count++
		}
	}
	return count
}

func (r record) coversEverything() bool {
	return slices.ContainsFunc(r.intervals, version.Interval.Everything)
}

// flaw is the records that are aliases of each other, whether they match a pin or not.
type flaw []record

func (f flaw) holds(v version.Version) bool {
	return slices.ContainsFunc(f, func(r record) bool { return r.holds(v) })
}

func groupAliases(records []record) (flaws []flaw) {
	for _, group := range advisory.Group(records, func(r record) (string, []string) { return r.ID, r.Aliases }) {
		flaws = append(flaws, group)
	}
	return flaws
}
