package reporters

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
)

// gapLine stands for all the gaps that share a reason. Gap is the first of them.
type gapLine struct {
	report.Gap
	where string
}

// isPressing marks the lines that are never cut from a list.
func (l gapLine) isPressing() bool { return l.Decisive || l.Kind == report.GapSettings }

// weight puts the pressing lines first, then those for whole repositories, then those for whole files.
func (l gapLine) weight() int {
	switch {
	case l.isPressing():
		return 0
	case l.Kind == report.GapStale:
		return 1
	case l.Kind.HidesFile():
		return 2
	default:
		return 3
	}
}

// gapLines tells each reason once, so that one which many files share does not crowd out the rest.
func gapLines(gaps []report.Gap, eachApart bool) []gapLine {
	groups := groupBy(gaps, func(gap report.Gap) report.Gap {
		if !eachApart {
			gap.At, gap.Types = report.Location{}, report.AnyType
		}
		return gap
	})
	lines := mapped(groups, func(alike []report.Gap) gapLine { return gapLine{alike[0], gapPlaces(alike)} })
	slices.SortStableFunc(lines, func(a, b gapLine) int { return cmp.Compare(a.weight(), b.weight()) })
	return lines
}

// gapPlaces names a few whole files, since the reader has to act on each, and otherwise only the first place.
func gapPlaces(alike []report.Gap) string {
	const mostFiles = 3
	shown := alike[:1]
	if alike[0].Kind.HidesFile() {
		shown = alike[:min(len(alike), mostFiles)]
	}
	places := make([]string, len(shown))
	for i, gap := range shown {
		if i > 0 && gap.At.File != "" && gap.At.Repository == shown[i-1].At.Repository {
			gap.At.Repository = ""
		}
		places[i] = place(gap.At)
	}
	if left := len(alike) - len(shown); left > 0 {
		places = append(places, "and "+report.Count(left, "more place", "more places"))
	}
	return join(", ", places...)
}

func gapsTable(gaps []report.Gap, verbose bool) table {
	rows := mapped(gapLines(gaps, verbose), func(line gapLine) []string { return []string{line.where, line.Reason} })
	return table{title: "Not examined", columns: []string{"Where", "Why"}, rows: rows}
}

// newlyIgnored are the findings that the change's own settings set aside.
func newlyIgnored(doc report.Document) []report.Ignored {
	result, _ := report.Of(doc)
	return slices.DeleteFunc(slices.Clone(result.Ignored), func(ignored report.Ignored) bool { return !ignored.New })
}

func ignoredName(ignored report.Ignored) string {
	finding := ignored.Finding
	return words(cmp.Or(finding.Vulnerability().ID, string(finding.Rule)), pinned(finding.Artifact()))
}

func newlyIgnoredTable(doc report.Document) table {
	rows := mapped(newlyIgnored(doc), func(ignored report.Ignored) []string {
		return []string{severityLabel(ignored.Finding), ignoredName(ignored), place(ignored.Finding.At), ignored.Reason}
	})
	return table{title: "Set aside by this change", columns: []string{"Severity", "Finding", "Where", "Reason"}, rows: rows}
}
