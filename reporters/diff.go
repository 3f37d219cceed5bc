package reporters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// mostSites is how many call sites a line names.
const mostSites = 5

func breakOf(finding report.Finding) report.Break {
	broken, _ := finding.Detail.(report.Break)
	return broken
}

// unitOf is the name by which consumers refer to a finding's artifact, with its subpath.
func unitOf(finding report.Finding) string {
	reached, _ := finding.Detail.(report.Downstream)
	return join("/", finding.Artifact().Name, cmp.Or(breakOf(finding).Subpath, reached.Subpath))
}

// failingLine is the line that uses what changed, else that of the call.
func failingLine(row report.Impact) report.Location { return append(slices.Clip(row.Uses), row.At)[0] }

func siteOf(row report.Impact) string {
	return fmt.Sprintf("%s (%s)", datum(place(failingLine(row))), row.Arrives)
}

func chainOf(row report.Impact) string {
	return when(len(row.Via) > 0, "via "+strings.Join(mapped(row.Via, func(hop report.Hop) string { return hop.Artifact }), " > "))
}

func withReach(findings []report.Finding, reached bool) []report.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f report.Finding) bool { return len(f.Reach) > 0 != reached })
}

// compactReach is a finding and its first sites, on one line.
func compactReach(finding report.Finding, most int) string {
	what := fmt.Sprintf("%s reaches %d", datum(unitOf(finding)), len(finding.Reach))
	if finding.Rule == report.RuleBreakingChange {
		verb := cmp.Or(when(breakOf(finding).Ignored, "passed by"), "breaks")
		what = fmt.Sprintf("%s: %s, %s %d", datum(unitOf(finding)), datum(breakOf(finding).Summary), verb, len(finding.Reach))
	}
	return join(": ", what, few(mapped(finding.Reach, siteOf), most))
}

func diffOutcome(diff report.Diff) string {
	var breaks, ignored []report.Finding
	for _, finding := range withReach(ofRule(diff.Findings, report.RuleBreakingChange), true) {
		if breakOf(finding).Ignored {
			ignored = append(ignored, finding)
		} else {
			breaks = append(breaks, finding)
		}
	}
	incomplete := when(diff.Verdict == report.Incomplete, "what was not examined could hide a break")
	unused := when(len(ignored) > 0, report.Count(len(callSites(ignored)), "call site passes", "call sites pass")+" inputs that are now ignored")
	unmapped := when(diff.FailsOnUnmapped, report.Count(len(diff.Routes.Unmapped), "changed file maps", "changed files map")+" to no route")
	return strings.ToUpper(string(diff.Verdict)) + ": " + join("; ", incomplete, breaksOutcome(breaks, diff.Verdict), unused, unmapped) + "."
}

// callSites lists each call site of the findings once.
func callSites(findings []report.Finding) []report.Impact {
	var rows []report.Impact
	for _, finding := range findings {
		rows = append(rows, finding.Reach...)
	}
	return firsts(rows, func(row report.Impact) report.Location { return row.At })
}

func breaksOutcome(breaks []report.Finding, verdict report.Verdict) string {
	sites := callSites(breaks)
	if len(sites) == 0 {
		return "no call site is known to break"
	}
	repositories := firsts(sites, func(row report.Impact) string { return row.At.Repository })
	where := report.Count(len(sites), "call site", "call sites") + " in " + report.Count(len(repositories), "repository", "repositories")
	if !slices.ContainsFunc(sites, func(row report.Impact) bool { return row.Arrives != report.AtBump }) {
		return fmt.Sprintf("nothing breaks now; at the next bump, %s will break %s", report.Count(len(breaks), "change", "changes"), where)
	}
	found := fmt.Sprintf("%s %s: %s", report.Count(len(breaks), "change breaks", "changes break"), where, report.Arrivals(sites))
	return when(verdict == report.Pass, "the gate is set not to fail, but ") + found
}

func diffScope(diff report.Diff) string {
	return words(report.Count(diff.Changed, "file", "files")+" changed.", setAside(diff.Report))
}

// unmappedOf is empty for a repository with no pages, where every file would be unmapped.
func unmappedOf(diff report.Diff) []string {
	if !diff.Routes.Applies && !diff.FailsOnUnmapped {
		return nil
	}
	return diff.Routes.Unmapped
}

func (c compact) diff(diff report.Diff) {
	c.lines(words(diffOutcome(diff), diffScope(diff)))
	c.lines(mapped(diff.Findings, func(f report.Finding) string { return compactReach(f, cmp.Or(min(c.most, mostSites), len(f.Reach))) })...)
	c.lines(mapped(diff.Routes.Routes, func(r report.Route) string { return "route " + r.Route + ": " + few(r.Because, 1) })...)
	c.lines(mapped(unmappedOf(diff), func(file string) string { return "unmapped " + file })...)
}

// diffPage has a row for each call site.
func diffPage(diff report.Diff) page {
	breaks := table{title: "Broken call sites", columns: []string{"Artifact", "Change", "Arrives", "Repository", "Line", "Pin", "Owners"}}
	reach := table{title: "Reach", columns: []string{"Artifact", "Depth", "Arrives", "Repository", "Line", "Pin", "Path", "Owners"}}
	for _, finding := range diff.Findings {
		for _, row := range finding.Reach {
			owners, pin := strings.Join(row.Owners, " "), shortHash(row.Spec)
			if finding.Rule == report.RuleBreakingChange {
				breaks.rows = append(breaks.rows, []string{unitOf(finding), breakOf(finding).Summary, row.Arrives.String(), row.At.Repository, fileLine(failingLine(row)), pin, owners})
			} else {
				reach.rows = append(reach.rows, []string{unitOf(finding), fmt.Sprint(len(row.Via) + 1), row.Arrives.String(), row.At.Repository, fileLine(row.At), pin, chainOf(row), owners})
			}
		}
	}
	unused := table{title: "Changes that break no indexed call site", columns: []string{"Artifact", "Change", "Line"}}
	unused.rows = mapped(withReach(diff.Findings, false), func(f report.Finding) []string { return []string{unitOf(f), breakOf(f).Summary, fileLine(f.At)} })
	return page{tables: append([]table{breaks, reach, unused}, routeTables(diff)...), notes: []string{diffScope(diff)}}
}

func routeTables(diff report.Diff) []table {
	return []table{
		{title: "Pages", columns: []string{"Route", "Because"}, rows: mapped(diff.Routes.Routes, func(r report.Route) []string { return []string{r.Route, few(r.Because, mostFlaws)} })},
		{title: "Unmapped files", columns: []string{"File"}, rows: mapped(unmappedOf(diff), func(file string) []string { return []string{file} })},
	}
}

// diffComment is short enough for a pull request: a row for each change, and one for each repository to tell.
func diffComment(diff report.Diff) page {
	breaks := withReach(ofRule(diff.Findings, report.RuleBreakingChange), true)
	changes := table{title: "Breaking changes", columns: []string{"Artifact", "Change", "Breaks", "Where"}, rows: mapped(breaks, func(f report.Finding) []string {
		return []string{unitOf(f), breakOf(f).Summary, report.Arrivals(f.Reach), few(mapped(f.Reach, func(row report.Impact) string { return place(failingLine(row)) }), 2)}
	})}
	var rows []report.Impact
	for _, finding := range diff.Findings {
		rows = append(rows, finding.Reach...)
	}
	tell := table{title: "Who to tell", columns: []string{"Repository", "Arrives", "Owners"}}
	for _, own := range groupBy(rows, func(row report.Impact) string { return row.At.Repository }) {
		var owners []string
		for _, row := range own {
			owners = append(owners, row.Owners...)
		}
		soonest := slices.MinFunc(own, func(a, b report.Impact) int { return cmp.Compare(a.Arrives, b.Arrives) })
		tell.rows = append(tell.rows, []string{soonest.At.Repository, soonest.Arrives.String(), strings.Join(slices.Compact(slices.Sorted(slices.Values(owners))), " ")})
	}
	unused := len(withReach(diff.Findings, false))
	return page{tables: append([]table{changes, tell}, routeTables(diff)...), notes: []string{
		diffScope(diff), when(unused > 0, report.Count(unused, "more change breaks", "more changes break")+" no indexed call site."),
	}}
}
