package advisory

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

type eventRange struct {
	Type   string
	Events []event
}

type event struct {
	Introduced   string
	Fixed        string
	LastAffected string `json:"last_affected"`
	Limit        string
}

// Interval is the range in the order of its type.
func (r Range) Interval(t ecosystem.Type) (version.Interval, bool) {
	return t.Versions().Between(r.From, r.To, r.End == LastAffected)
}

func (entry affected) versions(t ecosystem.Type, subpath string) Entry {
	e := Entry{Subpath: subpath, Code: entry.code()}
	if t.IsOfImages() {
		_, e.Release, _ = entry.ecosystem()
		e.Urgency = entry.urgency()
	}
	for _, r := range entry.Ranges {
		if r.Type != "GIT" { // Those need the commit graph.
			ranges, ok := r.ranges(t)
			e.Ranges, e.Vague = append(e.Ranges, ranges...), e.Vague || !ok
		}
	}
	e.Vague = e.Vague || len(e.Ranges)+len(entry.Versions) == 0
	e.Versions = outside(t, e.Ranges, entry.Versions)
	if slices.ContainsFunc(e.Ranges, func(r Range) bool { return r.To == "" }) {
		e.LastKnown = word(entry.Specific.LastKnown)
		e.Releases = entry.releases(t)
	}
	return e
}

// releases reads Go's custom_ranges. It gives none unless it can read them all.
func (entry affected) releases(t ecosystem.Type) []Range {
	var custom struct {
		Ranges []eventRange `json:"custom_ranges"`
	}
	if t != ecosystem.GoModule || json.Unmarshal(entry.Custom, &custom, json.MatchCaseInsensitiveNames(true)) != nil {
		return nil
	}
	var releases []Range
	for _, r := range custom.Ranges {
		ranges, ok := r.ranges(t)
		if !ok {
			return nil
		}
		releases = append(releases, ranges...)
	}
	return releases
}

// outside drops the versions that a range repeats: PyPI's records list hundreds.
func outside(t ecosystem.Type, ranges []Range, versions []string) []string {
	for _, r := range ranges {
		if len(versions) == 0 || t == ecosystem.GitHubAction { // An action's listed `1` is more than one version.
			break
		}
		interval, usable := r.Interval(t)
		versions = slices.DeleteFunc(versions, func(text string) bool {
			v, ok := t.Versions().Parse(text)
			return usable && ok && interval.Contains(v)
		})
	}
	return versions
}

// point is what the events say about one version.
type point struct {
	at         version.Version
	text       string
	introduced bool
	closes     bool
	end        End
}

// ranges follows https://ossf.github.io/osv-schema/#evaluation.
func (r eventRange) ranges(t ecosystem.Type) ([]Range, bool) {
	points, ok := r.points(t)
	var ranges []Range
	open := false
	for _, p := range points {
		// Where one run ends and another starts at the same version, the first goes on.
		goesOn := open && p.introduced
		if p.introduced && !open {
			ranges, open = append(ranges, Range{From: p.text}), true
		}
		if p.closes && open && !goesOn {
			last := &ranges[len(ranges)-1]
			last.To, last.End, open = p.text, p.end, false
		}
	}
	return ranges, ok && len(ranges) > 0
}

// points gives the events in order, one per version, and none past the limit.
func (r eventRange) points(t ecosystem.Type) ([]point, bool) {
	var points []point
	for _, e := range r.Events {
		if e.Limit != "" {
			continue
		}
		p := point{text: oneLine(cmp.Or(e.Introduced, e.Fixed, e.LastAffected)), introduced: e.Introduced != "", end: Fixed}
		p.closes = !p.introduced
		if e.LastAffected != "" {
			p.end = LastAffected
		}
		var ok bool
		p.at, ok = t.Versions().Bound(p.text)
		if !ok {
			return nil, false
		}
		points = append(points, p)
	}
	slices.SortStableFunc(points, func(a, b point) int { return a.at.Compare(b.at) })
	return r.limited(t, merged(points)), true
}

func merged(sorted []point) []point {
	var points []point
	for _, p := range sorted {
		last := len(points) - 1
		switch {
		case last < 0 || points[last].at.Compare(p.at) != 0:
			points = append(points, p)
		case p.introduced:
			points[last].introduced = true
		default:
			points[last].closes, points[last].end = true, p.end
		}
	}
	return points
}

// limited ends the points at the highest limit. One that is no version, such as "*", limits nothing.
func (r eventRange) limited(t ecosystem.Type, points []point) []point {
	highest := point{closes: true, end: Limit}
	for _, e := range r.Events {
		at, ok := t.Versions().Parse(e.Limit)
		if e.Limit != "" && !ok {
			return points
		}
		if at.Compare(highest.at) > 0 {
			highest.at, highest.text = at, e.Limit
		}
	}
	if highest.at.IsZero() {
		return points
	}
	points = slices.DeleteFunc(points, func(p point) bool {
		order := p.at.Compare(highest.at)
		return order > 0 || order == 0 && (p.introduced || p.end != Fixed)
	})
	return append(points, highest)
}
