package reporters

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/blastradius/blastradius/internal/report"
)

// overview fits many repositories on about one screen: who has how much, what to do first, and how to see the rest.
func (t *terminal) overview(result report.Report) {
	const mostRepositories = 10
	tallies := repositoryTallies(result.Findings)
	t.table(repositoryTable(tallies[:min(len(tallies), mostRepositories)]).filled())
	unlisted, clean := max(len(tallies)-mostRepositories, 0), len(result.Scope.Repositories)-len(tallies)
	rest := join(", and ", when(unlisted > 0, strconv.Itoa(unlisted)+" more with advisories"), when(clean > 0, strconv.Itoa(clean)+" with none that needs action"))
	if rest != "" {
		t.line(cell{"Not listed: " + rest + ".", dim})
	}
	if steps := firstSteps(result.Findings); len(steps) > 0 {
		t.paragraph()
		t.line(cell{"Do first", bold})
		for i, s := range steps {
			t.grid(2, [][]cell{{{strconv.Itoa(i+1) + ".", plain}, {s.action(), bold}, {s.why(), toneOf(severityLabel(s.findings[0]))}}})
			t.grid(6, [][]cell{{{s.where(), dim}}})
		}
	}
	t.paragraph()
	if others := otherFindings(result.Findings); others != "" {
		t.line(cell{"Also: " + others + ".", plain})
	}
	t.line(cell{"See the rest with --repo NAME, --owner NAME or --scope production; all of it with --verbose, or --output html=report.html.", plain})
}

// otherFindings counts what an overview's table leaves out.
func otherFindings(findings []report.Finding) string {
	var unfixable, unreachable, unsure, notices, ended, unpinned, behind int
	for _, finding := range oncePerImage(findings) {
		switch flaw := finding.Vulnerability(); {
		case needsAction(finding):
		case finding.Rule == report.RuleUnpinned:
			unpinned++
		case finding.Rule == report.RuleEndOfLife:
			ended++
		case finding.Rule == report.RuleDrift:
			behind++
		case flaw.IsOnlyCounted():
			unfixable++
		case flaw.IsUnreachable():
			unreachable++
		case flaw.Notice() != "":
			notices++
		default:
			unsure++
		}
	}
	counted := func(n int, what string) string { return when(n > 0, fmt.Sprint(n, " ", what)) }
	return join(", ", counted(ended, "at or near their end of life"), counted(unreachable, "in packages that are not imported"), counted(unsure, "only possible or unknown"),
		when(unfixable > 0, report.Count(unfixable, "image", "images")+" with nothing to fix"),
		when(notices > 0, report.Count(notices, "notice", "notices")), counted(unpinned, "unpinned"), counted(behind, "behind other repositories"))
}

// fewGaps is for an overview. Those that make the answer incomplete come first, and any that are cut are counted.
func (t *terminal) fewGaps(gaps []report.Gap) {
	const most = 4
	lines := gapLines(gaps, false)
	if len(lines) <= most+1 {
		t.gaps(gaps)
		return
	}
	rows := mapped(lines[:most], gapRow)
	decisive := len(slices.DeleteFunc(slices.Clone(lines[most:]), func(line gapLine) bool { return !line.Decisive }))
	more := fmt.Sprintf("and %d more%s: --verbose shows all", len(lines)-most, when(decisive > 0, fmt.Sprintf(", of which %d could hide an advisory", decisive)))
	t.section("Not examined", append(rows, []cell{{more, dim}}), nil)
}
