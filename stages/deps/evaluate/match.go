package evaluate

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// match is how one record reaches a pin.
type match struct {
	certainty report.Certainty
	note      string
	// floor is the version that a fix must come after.
	floor    version.Version
	unlikely bool
	// blind says that only the record's vagueness keeps the finding, so no version is known to clear it.
	blind bool
}

// matcher reports whether the versions that a record names reach a pin.
type matcher func(record) (match, bool)

// matcherFor parses the pin once, for all of its package's records.
func matcherFor(q question) matcher {
	moving := q.Type == ecosystem.GitHubAction && q.pinning == version.Partial || q.isGoRelease() && q.spec != ""
	switch {
	case q.version != "":
		return matchVersion(q.Type, q.version)
	case moving:
		return matchTag(q.spec)
	case q.pinning == version.SHA:
		return matchCommit(q.Type, q.spec, q.hint)
	case q.pinning == version.Partial && (q.origin == dep.Registry || q.origin == dep.PrivateRegistry):
		return matchRange(q.Type.Versions().ParseSpec(q.spec))
	default:
		return matchUnknown(q.spec, "the pin names no version, so what it resolves to is not known")
	}
}

// decide adds what holds for every kind of pin.
func (q question) decide(matches matcher, r record) (match, bool) {
	m, ok := matches(r)
	switch {
	case !ok && !r.vague:
		return match{}, false
	case !ok:
		m = match{note: "the advisory does not say which versions it affects", blind: true}
	case m.certainty == report.Affected && r.lastKnown != "":
		m.note = "the advisory's range has no end, but its publisher last knew " + r.lastKnown + " to be affected"
	}
	if q.peer && m.certainty == report.Affected {
		m.certainty, m.note = report.Possible, "it is a peer range, which the user of this package resolves"
		if q.isGoRelease() {
			m.note = "the go line is only a minimum: add a toolchain line to say which release builds the module"
		}
	}
	switch {
	case q.namesake != "":
		m.certainty, m.note = report.Unknown, q.namesake
	case q.ownRegistry && r.Malware && r.coversEverything():
		// This is what a record looks like when someone has taken a private package's name in the public registry.
		m.certainty, m.note = report.Unknown, "it comes from a private registry, and the malware may be a public package of the same name"
	case r.Package != "" && m.certainty == report.Affected:
		m.certainty, m.note = report.Possible, "the advisory names "+r.Package+", which may be a package of this module or a module of its own"
	}
	return m, true
}

func matchVersion(t ecosystem.Type, text string) matcher {
	v, ok := t.Versions().Parse(text)
	if !ok {
		return matchUnknown(text, "the version in use cannot be compared with the advisory's")
	}
	return func(r record) (match, bool) {
		if r.disputes(v) {
			return match{note: "the advisory's range has no end, but this version is not among the releases that it lists", floor: v, unlikely: true}, true
		}
		return match{certainty: report.Affected, floor: v}, r.holds(v)
	}
}

// matchRange takes the last stretch that the range reaches, so that a range which starts at the fix is clear.
func matchRange(spec version.Spec) matcher {
	return func(r record) (match, bool) {
		m, reached := match{certainty: report.Affected}, false
		for _, interval := range r.intervals {
			witness, answer := spec.Reaches(interval)
			if answer == version.Unknown {
				return matchUnknown("", "the range cannot be read")(r)
			}
			reached, m.floor = reached || answer == version.Yes, higher(m.floor, witness)
		}
		return m, reached
	}
}

// matchTag reads `v4` as any 4.x. The tag has probably moved on to a fix within it, but need not have.
func matchTag(tag string) matcher {
	tags := version.GitRefs()
	whole, _ := tags.Only(tag)
	reaches := matchRange(tags.ParseSpec(tag))
	return func(r record) (match, bool) {
		m, ok := reaches(r)
		fixedWithin := slices.ContainsFunc(r.fixes, func(fix version.Version) bool { return whole.Contains(fix) && fix.Compare(m.floor) > 0 })
		toTheEnd := slices.ContainsFunc(r.intervals, func(i version.Interval) bool { return i.HoldsEnd(whole) })
		if m.certainty == report.Affected && fixedWithin && !toTheEnd {
			m.certainty, m.note = report.Possible, tag+" is a moving tag with a fix within it"
		}
		return m, ok
	}
}

// matchCommit lets the version in a comment confirm a finding or lower its rank, but never clear it.
func matchCommit(t ecosystem.Type, commit, hint string) matcher {
	unknown := matchUnknown(commit, "a commit or a digest cannot be compared with the advisory's versions")
	whole, hinted := t.Versions().Only(hint)
	if !hinted {
		return unknown
	}
	reaches := matchRange(t.Versions().ParseSpec(hint))
	return func(r record) (match, bool) {
		m, ok := unknown(r)
		if !ok || m.certainty == report.Affected {
			return m, ok
		}
		if slices.ContainsFunc(r.intervals, func(i version.Interval) bool { return i.Contains(whole.Start()) && i.HoldsEnd(whole) }) {
			return match{certainty: report.Affected, note: "the comment beside the commit says " + hint, floor: whole.Start()}, true
		}
		if _, reached := reaches(r); !reached && !r.vague {
			m.unlikely, m.note = true, "the comment beside the commit says "+hint+", which is not affected, but a comment is no proof"
		}
		return m, true
	}
}

// matchUnknown keeps every record. Only one that covers all versions, or lists the very text, is certain.
func matchUnknown(text, note string) matcher {
	return func(r record) (match, bool) {
		m := match{note: note}
		for _, interval := range r.intervals {
			m.floor = higher(m.floor, interval.Start())
		}
		if r.coversEverything() || slices.Contains(r.unordered, text) {
			m.certainty, m.note = report.Affected, ""
		}
		return m, len(r.intervals)+len(r.unordered) > 0
	}
}

// merge joins the matches of one flaw's records. The surer one speaks for both.
func (m match) merge(other match) match {
	if other.certainty > m.certainty || other.certainty == m.certainty && m.unlikely && !other.unlikely {
		m, other = other, m
	}
	m.blind = m.blind && other.blind
	if other.certainty == m.certainty {
		m.note = cmp.Or(m.note, other.note)
	}
	if !other.unlikely || m.unlikely {
		m.floor = higher(m.floor, other.floor)
	}
	return m
}

func higher(a, b version.Version) version.Version {
	if b.Compare(a) > 0 {
		return b
	}
	return a
}
