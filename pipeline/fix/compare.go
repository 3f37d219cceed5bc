package fix

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/climb"
)

// difference is what a change does to the findings.
type difference struct{ cleared, brought []open }

func (d difference) clears(id identity) bool {
	return slices.ContainsFunc(d.cleared, func(o open) bool { return o.identity == id })
}

// compare counts a flaw that moves along to the new version as neither cleared nor brought.
func compare(before, after *state) (d difference) {
	only := func(a, b *state) []open {
		inB := map[identity]bool{}
		for _, o := range b.open {
			inB[o.identity] = !o.finding.Vulnerability().Unlikely
		}
		return slices.DeleteFunc(slices.Clone(a.open), func(o open) bool { return inB[o.identity] || o.finding.Vulnerability().Unlikely })
	}
	d.cleared = only(before, after)
	for _, added := range only(after, before) {
		nearest := -1
		for i, gone := range d.cleared {
			if gone.strand == added.strand && !isBelow(added.Artifact, added.version, gone.version) &&
				(nearest < 0 || isBelow(added.Artifact, d.cleared[nearest].version, gone.version)) {
				nearest = i
			}
		}
		if nearest < 0 {
			d.brought = append(d.brought, added)
		} else {
			d.cleared = slices.Delete(d.cleared, nearest, nearest+1)
		}
	}
	return d
}

func isBelow(artifact dep.Artifact, a, b string) bool {
	order, ok := artifact.Type.Versions().Compare(a, b)
	return ok && order < 0
}

// versionsIn gives the versions of each package in one place.
func (s *state) versionsIn(place string) map[dep.Artifact][]string {
	versions := map[dep.Artifact][]string{}
	for i := range s.Pins {
		if pin := &s.Pins[i]; placeOf(pin) == place {
			versions[pin.Canonical()] = append(versions[pin.Canonical()], climb.From(pin))
		}
	}
	return versions
}

// checkSideEffects refuses a change that takes a package back, takes a direct one to a new major unasked, or hides something from the check.
func (r *run) checkSideEffects(after *state, place string) error {
	for _, other := range lists.Distinct(append(after.files.since(r.now.files), place)) {
		if err := cmp.Or(r.checkVersions(after, other), checkUses(r.now, after, other)); err != nil {
			return err
		}
	}
	return r.checkGaps(after)
}

func (r *run) checkVersions(after *state, place string) error {
	had, has := r.now.versionsIn(place), after.versionsIn(place)
	for i := range r.now.Pins {
		pin := &r.now.Pins[i]
		was, versions := climb.From(pin), has[pin.Canonical()]
		if placeOf(pin) != place || slices.Contains(versions, was) {
			continue
		}
		isNew := func(v string) bool { return !slices.Contains(had[pin.Canonical()], v) }
		isAbove := func(v string) bool { return !isBelow(pin.Artifact, v, was) }
		if at := slices.IndexFunc(versions, isNew); at >= 0 && !slices.ContainsFunc(versions, isAbove) {
			return fmt.Errorf("it would take %s back from %s to %s", pin.Name, was, versions[at])
		}
		if to := nextAbove(pin.Artifact, was, versions); len(pin.Users) > 0 && !r.Major && to != "" && pin.IsNewMajor(was, to) {
			return fmt.Errorf("it needs %s %s, a new major: pass --major", pin.Name, to)
		}
	}
	return nil
}

// use is a package, as one manifest or one version of a parent gets it.
type use struct {
	by string
	dep.Artifact
}

// usesIn gives the lowest version that each use has in one lockfile.
func (s *state) usesIn(place string) map[use]string {
	lowest := map[use]string{}
	add := func(u use, version string) {
		if known, ok := lowest[u]; !ok || isBelow(u.Artifact, version, known) {
			lowest[u] = version
		}
	}
	for i := range s.Pins {
		pin := &s.Pins[i]
		if pin.Lockfile != place || pin.Node.Lock == nil {
			continue
		}
		for _, ref := range pin.Users {
			add(use{ref.File, pin.Artifact}, pin.Resolved)
		}
		packages := pin.Node.Lock.Packages
		for _, index := range packages[pin.Node.Index].Needs {
			add(use{pin.Name + " " + pin.Resolved, dep.Artifact{Type: pin.Type, Name: packages[index].Name}}, packages[index].Version)
		}
	}
	return lowest
}

// checkUses refuses a change that takes a package back for one of its users, while another keeps the later version.
func checkUses(before, after *state, place string) error {
	had, has := before.usesIn(place), after.usesIn(place)
	var lowered []use
	for u, version := range has {
		if was, ok := had[u]; ok && isBelow(u.Artifact, version, was) {
			lowered = append(lowered, u)
		}
	}
	if len(lowered) == 0 {
		return nil
	}
	first := slices.MinFunc(lowered, func(a, b use) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.by, b.by)) })
	return fmt.Errorf("it would take %s back from %s to %s for %s", first.Name, had[first], has[first], first.by)
}

// checkGaps refuses a change after which less can be checked than before.
func (r *run) checkGaps(after *state) error {
	for _, gap := range slices.Concat(after.Gaps, after.Unfetched) {
		isAlike := func(old report.Gap) bool {
			return old.At.File == gap.At.File && old.Kind == gap.Kind && old.Decisive == gap.Decisive
		}
		// The POMs of a new version are often not on this machine yet. That gap is passed on, and hides no direct dependency.
		hides := gap.Decisive || isStale(gap)
		if hides && !slices.ContainsFunc(slices.Concat(r.now.Gaps, r.now.Unfetched), isAlike) {
			return fmt.Errorf("the result could not be checked: %s: %s", gap.At.File, gap.Reason)
		}
	}
	return nil
}

// nextAbove is the smallest of the versions that is later than one; empty for none.
func nextAbove(artifact dep.Artifact, from string, versions []string) (next string) {
	for _, v := range versions {
		if isBelow(artifact, from, v) && (next == "" || isBelow(artifact, v, next)) {
			next = v
		}
	}
	return next
}
