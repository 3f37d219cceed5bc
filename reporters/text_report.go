package reporters

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
)

func (t *terminal) report(result report.Report) {
	several := len(result.Scope.Repositories) > 1
	for pin := range byPin(result.Findings) {
		t.pin(pin, several)
	}
	t.pinning("Unpinned", result.Findings, report.RuleUnpinned, several)
	t.pinning("Drift", result.Findings, report.RuleDrift, several)
	t.ignored(result.Ignored)
	t.gaps(result.Gaps)
	t.paragraph()
	t.line(cell{words(examined(result), setAside(result)), plain})
	t.line(cell{outcome(result), toneOf(string(result.Verdict))})
}

func (t *terminal) ignored(findings []report.Ignored) {
	var added, earlier [][]cell
	for _, ignored := range findings {
		if ignored.New {
			added = append(added, []cell{{ignoredName(ignored), yellow}, {place(ignored.Finding.At), plain}, {ignored.Reason, plain}})
		} else {
			earlier = append(earlier, []cell{{ignoredName(ignored), dim}, {ignored.Reason, dim}})
		}
	}
	t.section("Set aside by this change", added, nil)
	t.section("Ignored", nil, earlier)
}

// pin shows one version of a package: the upgrade, its flaws, and where it is used.
func (t *terminal) pin(findings []report.Finding, several bool) {
	flaws, artifact := flawsOf(findings), findings[0].Artifact()
	t.paragraph()
	t.line(cell{pinned(artifact), bold}, cell{artifact.Type, dim}, upgrade(flaws))
	t.grid(2, mapped(flaws, func(finding report.Finding) []cell {
		flaw := finding.Vulnerability()
		return []cell{
			{severityLabel(finding), toneOf(severityLabel(finding))}, {score(flaw), plain}, {flaw.ID, plain},
			{words(flaw.Summary, when(fixOf(flaw) == "" && !flaw.Malware, "(no fix)")), plain},
		}
	}))
	for _, noted := range groupBy(flaws, caveat) {
		if ids := mapped(noted, func(f report.Finding) string { return f.Vulnerability().ID }); caveat(noted[0]) != "" {
			t.grid(2, [][]cell{{{words(caveat(noted[0]), when(len(noted) < len(flaws), "("+few(ids, 3)+")")), yellow}}})
		}
	}
	t.shortened(nil, mapped(placesOf(findings), func(finding report.Finding) []cell {
		return []cell{{"in " + shownPlace(finding.At, several), dim}, {howUsed(finding), dim}}
	}))
}

// upgrade is the one step that clears the most of a pin's flaws.
func upgrade(flaws []report.Finding) cell {
	fixable := slices.DeleteFunc(slices.Clone(flaws), func(f report.Finding) bool { return fixOf(f.Vulnerability()) == "" })
	switch {
	case len(fixable) == 0 && slices.ContainsFunc(flaws, func(f report.Finding) bool { return f.Vulnerability().Malware }):
		return cell{"remove this version", alarm}
	case len(fixable) == 0:
		return cell{"no fixed version is named", yellow}
	}
	target := fixable[0].Vulnerability()
	clears := cmp.Or(
		when(len(fixable) < len(flaws), fmt.Sprintf(" to clear %d of %d", len(fixable), len(flaws))),
		when(len(flaws) > 1, fmt.Sprintf(" to clear all %d", len(flaws))),
	)
	return cell{"upgrade to " + fixOf(target) + clears, green}
}

func caveat(finding report.Finding) string {
	return join(": ", when(finding.Certainty != report.Affected, finding.Certainty.String()), finding.Vulnerability().Note)
}

func howUsed(finding report.Finding) string {
	flaw := finding.Vulnerability()
	return join(", ",
		when(flaw.Artifact.Spec != "" && flaw.Artifact.Spec != flaw.Artifact.Pin(), "as "+shortHash(flaw.Artifact.Spec)),
		via(flaw.Paths), when(flaw.Dev, "dev only"), morePlaces(finding),
	)
}

func morePlaces(finding report.Finding) string {
	return when(len(finding.Reach) > 1, "and "+report.Count(len(finding.Reach)-1, "more place", "more places"))
}

func shownPlace(at report.Location, several bool) string {
	return words(when(several, at.Repository), fileLine(at))
}

func (t *terminal) pinning(title string, findings []report.Finding, rule report.RuleID, several bool) {
	var failing, others [][]cell
	for _, i := range positionsOf(findings, rule) {
		finding := findings[i]
		if !finding.Fails && !t.Verbose && len(others) > mostLines {
			others = append(others, nil) // It is only counted.
			continue
		}
		row := []cell{{join(", ", shownPlace(finding.At, several), morePlaces(finding)) + ": " + messageOf(finding), plain}}
		if finding.Fails {
			failing = append(failing, row)
		} else {
			others = append(others, row)
		}
	}
	t.section(title, failing, others)
}
