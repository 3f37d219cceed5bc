package reporters

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
)

func (t *terminal) report(result report.Report) {
	if isCrowded(result) && !t.Verbose {
		t.overview(result)
		t.ignored(slices.DeleteFunc(slices.Clone(result.Ignored), func(ignored report.Ignored) bool { return !ignored.New }))
		t.fewGaps(touchedGaps(result.Gaps))
	} else {
		t.everyPin(result)
	}
	t.changes(result)
	t.paragraph()
	if result.Scope.Base == "" && hasFix(result.Findings) {
		t.line(cell{"`blastradius fix" + when(!result.Scope.IndexedAt.IsZero(), " --all") + "` plans the smallest upgrades.", dim})
	}
	t.line(cell{words(examined(result), setAside(result)), plain})
	t.line(cell{outcome(result), toneOf(string(result.Verdict))})
}

func (t *terminal) everyPin(result report.Report) {
	several := len(result.Scope.Repositories) > 1
	var unreachable [][]cell
	for pin := range byPin(result.Findings) {
		if inImage(pin[0]) {
			t.image(pin, several)
			continue
		}
		if pin[0].Vulnerability().IsUnreachable() && !t.Verbose && !slices.ContainsFunc(pin, isReachable) {
			ids := mapped(flawsOf(pin), func(f report.Finding) string { return f.Vulnerability().ID })
			unreachable = append(unreachable, []cell{{pinned(pin[0].Artifact()), plain}, {few(ids, mostFlaws), dim}, {"in " + shownPlace(pin[0].At, several), dim}})
			continue
		}
		t.pin(pin, several)
	}
	t.section("In packages that are not imported", nil, unreachable)
	t.pinning("End of life", result.Findings, report.RuleEndOfLife, several)
	t.pinning("Unpinned", result.Findings, report.RuleUnpinned, several)
	t.pinning("Drift", result.Findings, report.RuleDrift, several)
	t.ignored(result.Ignored)
	t.gaps(result.Gaps)
}

func isReachable(finding report.Finding) bool { return !finding.Vulnerability().IsUnreachable() }

// changes says what a change clears and moves.
func (t *terminal) changes(result report.Report) {
	t.section("Cleared", nil, mapped(clearedTable(result).rows, func(row []string) []cell { return []cell{{row[0], green}, {row[1], plain}} }))
	if summary := changeSummary(result); summary != "" {
		t.paragraph()
		t.line(cell{summary, plain})
	}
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
	t.line(cell{pinned(artifact), bold}, cell{artifact.Type, dim}, upgrade(findings))
	var always, others [][]cell
	for _, finding := range flaws {
		if finding.Fails || needsAction(finding) || t.Verbose {
			always = append(always, flawRow(finding))
		} else {
			others = append(others, flawRow(finding))
		}
	}
	if len(others) <= mostFlaws {
		t.grid(2, slices.Concat(always, others))
	} else {
		t.grid(2, always)
		t.grid(2, [][]cell{{{fmt.Sprintf("%d %s that do not fail the gate: --verbose shows them", len(others), cmp.Or(when(len(always) > 0, "more"), "advisories")), dim}}})
	}
	for _, noted := range groupBy(flaws, caveat) {
		if ids := mapped(noted, func(f report.Finding) string { return f.Vulnerability().ID }); caveat(noted[0]) != "" {
			t.grid(2, [][]cell{{{words(caveat(noted[0]), when(len(noted) < len(flaws), "("+few(ids, 3)+")")), yellow}}})
		}
	}
	t.shortened(nil, mapped(placesOf(findings), func(finding report.Finding) []cell {
		return []cell{{"in " + shownPlace(finding.At, several), dim}, {howUsed(finding), dim}}
	}))
}

func flawRow(finding report.Finding) []cell {
	flaw := finding.Vulnerability()
	remarks := join(", ", when(flaw.Exploited, "exploited"), when(flaw.IsUnreachable(), "not imported"), when(lacksFix(flaw) && !flaw.Malware, "no fix"))
	return []cell{
		{severityLabel(finding), toneOf(severityLabel(finding))}, {score(flaw), plain}, {flaw.ID, plain}, {words(flaw.Summary, parenthesised(remarks)), plain},
	}
}

// upgrade is the one step that clears the most of a pin's flaws.
func upgrade(pin []report.Finding) cell {
	flaws := flawsOf(pin)
	fixable := slices.DeleteFunc(slices.Clone(flaws), func(f report.Finding) bool { return fixOf(f.Vulnerability()) == "" })
	switch {
	case !slices.ContainsFunc(flaws, func(f report.Finding) bool { return !needsOnlyConfirming(f.Vulnerability()) }):
		return cell{"confirm the version", plain}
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
	parents := lists.Distinct(mapped(placesOf(pin), packageToMove))
	hasOneParent := len(parents) == 1 && parents[0] != target.Artifact.Name
	return cell{"upgrade to " + fixOf(target) + clears + when(hasOneParent, ", by updating "+parents[0]), green}
}

func caveat(finding report.Finding) string {
	return join(": ", when(finding.Certainty != report.Affected, finding.Certainty.String()), finding.Vulnerability().Note)
}

func howUsed(finding report.Finding) string {
	flaw := finding.Vulnerability()
	return join(", ",
		when(flaw.Artifact.Spec != "" && flaw.Artifact.Spec != flaw.Artifact.Pin(), "as "+shortHash(flaw.Artifact.Spec)),
		via(flaw.Paths), inheritance(finding), scopeLabel(finding), when(isReachable(finding), importOf(flaw)), morePlaces(finding), few(finding.Owners, 2),
	)
}

func morePlaces(finding report.Finding) string {
	return when(len(finding.Reach) > 1, "and "+report.Count(len(finding.Reach)-1, "more place", "more places"))
}

func shownPlace(at report.Location, several bool) string {
	return words(when(several, at.Repository), fileLine(at))
}

// pinning gives one line to all the places that follow one branch, or are behind at one version.
func (t *terminal) pinning(title string, findings []report.Finding, rule report.RuleID, several bool) {
	var failing, others [][]cell
	for _, group := range alikeOfRule(findings, rule) {
		first := findings[group[0]]
		if !first.Fails && !t.Verbose && len(others) > mostLines {
			others = append(others, nil) // It is only counted.
			continue
		}
		rows := [][]cell{{{placesOfGroup(findings, group, several) + ": " + messageOf(first), plain}}}
		if t.Verbose {
			rows = mapped(group, func(i int32) []cell {
				return []cell{{placesOfGroup(findings, []int32{i}, several) + ": " + messageOf(findings[i]), plain}}
			})
		}
		if first.Fails {
			failing = append(failing, rows...)
		} else {
			others = append(others, rows...)
		}
	}
	t.section(title, failing, others)
}
