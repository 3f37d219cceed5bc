package reporters

import (
	"cmp"
	"fmt"

	"github.com/blastradius/blastradius/internal/report"
)

// image shows one image: how many flaws it has, the worst few, and who has it.
func (t *terminal) image(findings []report.Finding, several bool) {
	entry := newImageEntry(findings)
	t.paragraph()
	t.line(cell{pinned(entry.Artifact), bold}, cell{entry.origin(), dim}, cell{entry.wayOut(), green})
	t.grid(2, [][]cell{{{entry.counts(), plain}}})
	shown := entry.worst(worstFlaws)
	if t.Verbose {
		shown = entry.flaws
	}
	t.grid(2, mapped(shown, func(finding report.Finding) []cell {
		flaw := finding.Vulnerability()
		fix := cmp.Or(when(flaw.FixedIn != "", "fixed in "+flaw.FixedIn), "no fix")
		return []cell{
			{severityLabel(finding), toneOf(severityLabel(finding))}, {score(flaw), plain}, {flaw.ID, plain},
			{join(", ", pinned(flaw.Artifact), fix, when(flaw.Exploited, "exploited")), plain},
		}
	}))
	if len(shown) < len(entry.fixable) {
		t.grid(2, [][]cell{{{fmt.Sprintf("and %d more with a fix: --verbose shows all", len(entry.fixable)-len(shown)), dim}}})
	}
	t.shortened(nil, mapped(imagePlaces(findings), func(finding report.Finding) []cell {
		return []cell{{"in " + shownPlace(finding.At, several), dim}, {howUsed(finding), dim}}
	}))
}
