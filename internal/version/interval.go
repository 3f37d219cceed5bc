package version

import (
	"math"
)

// Interval is a stretch of one scheme's order. The zero value holds every version.
type Interval struct {
	// A zero bound leaves that side open.
	from, to  Version
	inclusive bool
}

// Bound reads a bound of an OSV range, which need not be a real release. "0" is below everything.
// One in a foreign scheme, such as 0.8.3ubuntu7, counts as the numbers that it starts with.
func (s *Scheme) Bound(text string) (Version, bool) {
	if text == "0" {
		return Version{}, true
	}
	if v, ok := s.Parse(text); ok {
		return v, true
	}
	if r := split(text); len(r.numbers) > 1 {
		return s.Parse(release{numbers: r.filled(0).numbers[:fullLength]}.String())
	}
	return Version{}, false
}

// Between is the interval from one OSV bound up to another, or without end when to is empty.
// An end that is only roughly understood errs on the late side.
func (s *Scheme) Between(from, to string, inclusive bool) (Interval, bool) {
	start, ok := s.Bound(from)
	if !ok || to == "" {
		return Interval{from: start}, ok
	}
	end, ok := s.Parse(to)
	if r := split(to); !ok && len(r.numbers) > 1 {
		end, ok = s.Parse(r.next(fullLength).String())
		inclusive = false
	} else if inclusive && s.refs && r.short() {
		end, ok = s.Parse(r.filled(math.MaxInt64).String())
	}
	return Interval{start, end, inclusive}, ok
}

// Only is the interval of one version. An action's `v4` stands for every 4.x.
func (s *Scheme) Only(text string) (Interval, bool) {
	v, ok := s.Parse(text)
	if ok && s.refs {
		return s.Between(text, text, true)
	}
	return Interval{v, v, true}, ok
}

// Start is the first version in the interval; zero when it has no lower bound.
func (i Interval) Start() Version { return i.from }

// Contains reports whether v lies in the interval. Prereleases get no special treatment.
func (i Interval) Contains(v Version) bool {
	if v.Compare(i.from) < 0 {
		return false
	}
	if i.to.IsZero() {
		return true
	}
	order := v.Compare(i.to)
	return order < 0 || order == 0 && i.inclusive
}

// Everything reports whether the interval holds every release. Some databases write its start as 0.0.0-0.
func (i Interval) Everything() bool {
	start := split(i.from.text).filled(0)
	return i.to.IsZero() && start.String() == "0.0.0"
}

// HoldsEnd reports whether the interval holds the last version of another, which must include its end.
func (i Interval) HoldsEnd(other Interval) bool { return i.Contains(other.to) }
