package reporters

import (
	"bufio"
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// renderCompact spends the fewest characters on each fact: a line for each pin or row, and no padding.
func renderCompact(w *bufio.Writer, doc report.Document, _ Options) error {
	var lines []string
	if result, ok := report.Of(doc); ok {
		lines = compactReport(result)
	} else {
		lines = compactPage(pageOf(doc))
	}
	for _, gap := range doc.Unexamined() {
		lines = append(lines, "gap "+join(": ", place(gap.At), gap.Reason))
	}
	for _, line := range lines {
		if line != "" {
			w.WriteString(report.Plain(line) + "\n")
		}
	}
	return nil
}

func compactPage(p page) []string {
	var lines []string
	for _, listed := range p.tables {
		lines = append(lines, mapped(listed.rows, func(row []string) string { return words(row...) })...)
	}
	return append(lines, p.notes...)
}

func compactReport(result report.Report) []string {
	several := len(result.Scope.Repositories) > 1
	lines := []string{words(string(result.Verdict)+":", examined(result), setAside(result))}
	for _, pin := range byPin(ofRule(result.Findings, report.RuleAdvisory)) {
		places := mapped(placesOf(pin), func(f report.Finding) string { return words(shownPlace(f.At, several), via(flawOf(f).Paths)) })
		lines = append(lines, compactFlaws(pin)+" | "+strings.Join(places, ", "))
	}
	for _, finding := range result.Findings {
		if finding.Rule != report.RuleAdvisory {
			lines = append(lines, words(string(finding.Rule), pinned(finding.Artifact()), "|", shownPlace(finding.At, several)))
		}
	}
	return lines
}

func compactFlaws(pin []report.Finding) string {
	var fix string
	flaws := mapped(flawsOf(pin), func(finding report.Finding) string {
		flaw := flawOf(finding)
		fix = cmp.Or(fix, flaw.Upgrade, flaw.FixedIn)
		return words(severityLabel(finding), flaw.ID,
			when(finding.Certainty != report.Affected, "("+finding.Certainty.String()+")"), when(flaw.FixedIn == "", "(no fix)"))
	})
	return words(pinned(pin[0].Artifact()), when(fix != "", "→ "+fix)) + ": " + strings.Join(flaws, ", ")
}
