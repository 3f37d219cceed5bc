package reporters

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
)

// renderCompact spends the fewest characters on each fact: a line for each pin or row, and no padding.
func renderCompact(w *bufio.Writer, doc report.Document, shown view, options Options) error {
	c := compact{w, options.MostRows}
	if shown.compact != nil {
		shown.compact(c)
	} else {
		c.page(shown.page(options))
	}
	c.lines(mapped(newlyIgnoredTable(doc).rows, func(row []string) string { return "set aside by this change: " + join(" | ", row...) })...)
	c.lines(mapped(gapLines(doc.Unexamined(), options.Verbose), func(line gapLine) string { return "gap " + join(": ", line.where, line.Reason) })...)
	return nil
}

type compact struct {
	w *bufio.Writer
	// most is 0 for no bound.
	most int
}

// lines writes one list, and says how much of it was cut.
func (c compact) lines(lines ...string) {
	const longest = 500
	for i, line := range lines {
		if c.most > 0 {
			line = clip(line, longest)
		}
		if i == c.most && c.most > 0 {
			fmt.Fprintf(c.w, "+%d more\n", len(lines)-i)
			return
		}
		c.w.WriteString(when(line != "", noCommand(report.Plain(line))+"\n"))
	}
}

// page bounds each type's rows apart, lest a common image hide the chart of the same name.
func (c compact) page(p page) {
	for _, listed := range p.tables {
		for _, rows := range groupBy(listed.rows, func(row []string) string { return when(listed.columns[0] == "Type" && c.most > 0, row[0]) }) {
			c.lines(mapped(rows, func(row []string) string { return words(row...) })...)
		}
	}
	c.lines(p.notes...)
}

// report gives a verdict only where there was a gate, or the answer is incomplete.
func (c compact) report(result report.Report, gated bool) {
	several := len(result.Scope.Repositories) > 1
	c.lines(words(when(gated || result.Verdict == report.Incomplete, string(result.Verdict)+":"), examined(result), setAside(result)))
	c.lines(changeSummary(result))
	c.lines(eachPin(result.Findings, func(pin []report.Finding) string {
		places := mapped(placesOf(pin), func(f report.Finding) string {
			return words(shownPlace(f.At, several), via(f.Vulnerability().Paths), inheritance(f), parenthesised(scopeLabel(f)))
		})
		return compactFlaws(pin) + " | " + few(places, cmp.Or(min(c.most, mostFlaws), len(places)))
	})...)
	var others []string
	for _, finding := range result.Findings {
		if finding.Rule != report.RuleAdvisory {
			subject := pinned(finding.Artifact())
			if finding.Rule == report.RuleEndOfLife {
				subject = messageOf(finding)
			}
			others = append(others, words(string(finding.Rule), subject, "|", shownPlace(finding.At, several)))
		}
	}
	c.lines(others...)
}

func compactFlaws(pin []report.Finding) string {
	if inImage(pin[0]) {
		return pinned(pin[0].Declared()) + ": " + newImageEntry(pin).summary(mostFlaws)
	}
	var fix string
	flaws := mapped(flawsOf(pin), func(finding report.Finding) string {
		flaw := finding.Vulnerability()
		fix = cmp.Or(fix, fixOf(flaw))
		return words(severityLabel(finding), flaw.ID, parenthesised(marks(finding)), when(lacksFix(flaw), "(no fix)"))
	})
	most := len(flaws)
	if !slices.ContainsFunc(pin, needsAction) {
		most = mostFlaws
	}
	return words(pinned(pin[0].Artifact()), when(fix != "", "→ "+fix)) + ": " + few(flaws, most)
}
