package evaluate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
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

func (r *record) add(t dep.Type, entry advisory.Entry) {
	r.vague, r.lastKnown = r.vague || entry.Vague, cmp.Or(r.lastKnown, entry.LastKnown)
	for _, run := range entry.Ranges {
		interval, ok := run.Interval(t)
		if !ok {
			r.vague = true
			continue
		}
		r.intervals = append(r.intervals, interval)
		// RustSec writes 1.2.0-0 for "before any prerelease of 1.2.0", which is no release.
		if fix, ok := version.Parse(t, strings.TrimSuffix(run.To, "-0")); ok && run.End == advisory.Fixed {
			r.fixes = append(r.fixes, fix)
		}
	}
	for _, text := range entry.Versions {
		if interval, ok := version.Only(t, text); ok {
			r.intervals = append(r.intervals, interval)
		} else {
			r.unordered = append(r.unordered, text)
		}
	}
}

func (r record) holds(v version.Version) bool {
	return slices.ContainsFunc(r.intervals, func(i version.Interval) bool { return i.Contains(v) })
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
