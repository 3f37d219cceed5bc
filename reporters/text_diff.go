package reporters

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

func (t *terminal) diff(diff report.Diff) {
	for _, findings := range groupBy(diff.Findings, func(f report.Finding) [2]string { return [2]string{f.Artifact().Type, unitOf(f)} }) {
		t.unit(findings)
	}
	t.section("Pages", nil, mapped(diff.Routes.Routes, func(r report.Route) []cell { return []cell{{r.Route, plain}, {few(r.Because, 1), dim}} }))
	t.section("Unmapped files", nil, mapped(unmappedOf(diff), func(file string) []cell { return []cell{{file, yellow}} }))
	t.ignored(diff.Ignored)
	t.gaps(diff.Gaps)
	t.paragraph()
	t.line(cell{diffScope(diff), plain})
	t.line(cell{diffOutcome(diff), toneOf(string(diff.Verdict))})
}

// unit shows one published artifact: what breaks and where, then all else that it reaches.
func (t *terminal) unit(findings []report.Finding) {
	artifact := findings[0].Artifact()
	t.paragraph()
	t.line(cell{unitOf(findings[0]), bold}, cell{artifact.Type, dim}, cell{when(artifact.Version != "", "as "+artifact.Version), dim})
	broken := map[report.Location]bool{}
	for _, finding := range withReach(ofRule(findings, report.RuleBreakingChange), true) {
		t.grid(2, [][]cell{{{breakOf(finding).Summary, toneOf(finding.Severity.String())}, {fileLine(finding.At), dim}}})
		t.shortenedAt(4, nil, mapped(finding.Reach, siteCells))
		for _, row := range finding.Reach {
			broken[row.At] = true
		}
	}
	if unused := withReach(findings, false); len(unused) > 0 {
		t.grid(2, [][]cell{{{"Breaks no indexed call site:", dim}}})
		t.shortenedAt(4, nil, mapped(unused, func(f report.Finding) []cell { return []cell{{breakOf(f).Summary, plain}, {fileLine(f.At), dim}} }))
	}
	for _, finding := range ofRule(findings, report.RuleDownstream) {
		if rest := slices.DeleteFunc(slices.Clone(finding.Reach), func(row report.Impact) bool { return broken[row.At] }); len(rest) > 0 {
			t.grid(2, [][]cell{{{words(when(len(broken) > 0, "Also"), "reaches", report.Arrivals(rest)+":"), dim}}})
			t.shortenedAt(4, nil, mapped(rest, siteCells))
		}
	}
}

func siteCells(row report.Impact) []cell {
	return []cell{
		{row.Arrives.String(), toneOf(row.Arrives.String())}, {place(failingLine(row)), plain},
		{join(", ", shortHash(row.Spec), chainOf(row), strings.Join(row.Owners, " ")), dim},
	}
}
