package evaluate

import (
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/version"
)

// fixesAfter lists the later versions that a record names as fixes, smallest first. Only those are known to exist.
func (f flaw) fixesAfter(floor version.Version) []version.Version {
	var fixes []version.Version
	for _, r := range f {
		for _, fix := range r.fixes {
			if fix.Compare(floor) > 0 {
				fixes = append(fixes, fix)
			}
		}
	}
	slices.SortStableFunc(fixes, version.Version.Compare)
	return fixes
}

// fixAfter is the smallest later fix that clears every record; zero for none.
func (f flaw) fixAfter(floor version.Version) version.Version {
	return first(f.fixesAfter(floor), func(fix version.Version) bool { return !f.holds(fix) })
}

// upgradeAfter finds the smallest later fix that no flaw holds, those that came after the floor included.
// Failing that, it finds the smallest that leaves only flaws without a fix, if it clears anything.
func upgradeAfter(flaws []flaw, floor version.Version) (upgrade version.Version, clearsAll bool) {
	all := slices.Concat(flaws...)
	fixes := all.fixesAfter(floor)
	upgrade = first(fixes, func(fix version.Version) bool { return !all.holds(fix) })
	if !upgrade.IsZero() {
		return upgrade, !slices.ContainsFunc(all, func(r record) bool { return r.vague })
	}
	fixable := func(at version.Version) bool {
		return slices.ContainsFunc(flaws, func(f flaw) bool { return f.holds(at) && !f.fixAfter(at).IsZero() })
	}
	if !floor.IsZero() && !fixable(floor) {
		return version.Version{}, false
	}
	return first(fixes, func(fix version.Version) bool { return !fixable(fix) }), false
}

func first(versions []version.Version, ok func(version.Version) bool) version.Version {
	if i := slices.IndexFunc(versions, ok); i >= 0 {
		return versions[i]
	}
	return version.Version{}
}

// withoutOlderNumbering drops the fixes from v2 on, where a Go module is at v0, has fixes there, and has none at v1.
// They are releases from before it had a go.mod, as with Prometheus's 2.7.1 beside its v0.300: higher, but older.
func withoutOlderNumbering(flaws []flaw, inUse version.Version) []flaw {
	major := func(v version.Version) string { return semver.Major("v" + strings.TrimPrefix(v.String(), "v")) }
	majors := lists.Map(slices.Concat(flaws...).fixesAfter(version.Version{}), major)
	if major(inUse) != "v0" || isPseudoVersion(inUse.String()) || !slices.Contains(majors, "v0") || slices.Contains(majors, "v1") {
		return flaws
	}
	isIncompatible := func(fix version.Version) bool { return major(fix) != "v0" }
	return lists.Map(flaws, func(f flaw) flaw {
		return lists.Map(f, func(r record) record {
			r.fixes = slices.DeleteFunc(slices.Clone(r.fixes), isIncompatible)
			return r
		})
	})
}
