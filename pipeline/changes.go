package pipeline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// cleared gives the advisories that reach a package before a change, and at no version after it.
// None is called cleared where a file of its type can no longer be read.
func cleared(before, after []report.Finding, gaps []report.Gap) []report.Finding {
	remaining := map[pinKey][]string{}
	for _, finding := range after {
		remaining[pinOf(finding)] = append(remaining[pinOf(finding)], finding.Vulnerability().Names()...)
	}
	return slices.DeleteFunc(slices.Clone(before), func(finding report.Finding) bool {
		mayHide := func(gap report.Gap) bool {
			return (gap.Decisive || gap.Kind == report.GapUnlocked) && !gap.Untouched && gap.Types.Includes(finding.Artifact().Type)
		}
		remains := slices.Contains(remaining[pinOf(finding)], finding.Vulnerability().ID)
		return finding.Rule != report.RuleAdvisory || remains || slices.ContainsFunc(gaps, mayHide)
	})
}

// holding is how one lockfile, or one manifest without a lockfile, has a package.
type holding struct {
	first    *dep.Pin
	versions []string
	isDirect bool
}

type holder struct {
	dep.Artifact
	file string
}

func holdings(s Subject) map[holder]holding {
	all := map[holder]holding{}
	for i := range s.Pins {
		pin := &s.Pins[i]
		if pin.Type == ecosystem.GoModule && pin.Name == ecosystem.GoToolchain {
			continue // It moves with the standard library.
		}
		key := holder{pin.Canonical(), cmp.Or(pin.Lockfile, pin.File)}
		h := all[key]
		if h.first == nil || !h.isDirect && len(pin.Users) > 0 {
			h.first = pin
		}
		h.isDirect = h.isDirect || len(pin.Users) > 0
		if version := cmp.Or(pin.InUse(), pin.Spec, "(any)"); !slices.Contains(h.versions, version) {
			h.versions = append(h.versions, version)
		}
		all[key] = h
	}
	return all
}

// pinChanges lists the packages whose versions differ, direct ones first. A version that both sides have is left out.
func pinChanges(base, head Subject) []report.PinChange {
	before, after := holdings(base), holdings(head)
	keys := maps.Clone(before)
	maps.Copy(keys, after)
	without := func(versions, others []string) []string {
		return slices.DeleteFunc(slices.Clone(versions), func(version string) bool { return slices.Contains(others, version) })
	}
	var changes []report.PinChange
	for key, latest := range keys {
		from, to := before[key].versions, after[key].versions
		change := report.PinChange{
			At: latest.first.At(head.Repository), Type: string(key.Type), Name: latest.first.Name,
			From: without(from, to), To: without(to, from), Direct: before[key].isDirect || after[key].isDirect,
		}
		if len(change.From)+len(change.To) > 0 {
			changes = append(changes, change)
		}
	}
	indirect := func(change report.PinChange) int { return map[bool]int{false: 1}[change.Direct] }
	slices.SortFunc(changes, func(a, b report.PinChange) int {
		return cmp.Or(indirect(a)-indirect(b), cmp.Compare(a.Name, b.Name), cmp.Compare(a.At.File, b.At.File), cmp.Compare(a.At.Line, b.At.Line), cmp.Compare(a.Type, b.Type))
	})
	return changes
}
