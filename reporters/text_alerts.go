package reporters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

func (t *terminal) alerts(doc report.Alerts) {
	isFolded := !doc.Incident && !t.Verbose
	for _, alert := range doc.Alerts {
		if isFolded {
			alert.Findings = slices.DeleteFunc(slices.Clone(alert.Findings), inImage)
		}
		if len(alert.Findings) == 0 {
			continue
		}
		t.alert(alert)
		if doc.Incident {
			t.grid(4, mapped(alert.Findings, func(f report.Finding) []cell {
				return []cell{{place(f.At), plain}, {f.Declared().Pin(), plain}, {cmp.Or(howUsed(f), when(!inImage(f), "direct")), dim}}
			}))
		}
	}
	for pin := range byPin(doc.Findings) {
		if isFolded && inImage(pin[0]) {
			t.image(pin, true)
		}
	}
	t.gaps(doc.Gaps)
	t.paragraph()
	if hasFix(doc.Findings) {
		id := "ID"
		if doc.Incident {
			id = doc.Findings[0].Vulnerability().ID
		}
		t.line(cell{"`blastradius fix --id " + id + " --branch NAME` commits the fix in each checkout.", dim})
	}
	if doc.Verdict == report.Incomplete {
		t.line(cell{outcome(doc.Report), yellow})
	}
	t.line(cell{words(report.Count(len(doc.Alerts), "open vulnerability.", "open vulnerabilities."), setAside(doc.Report), examined(doc.Report)), plain})
}

func (t *terminal) alert(alert report.Alert) {
	worst := alert.Findings[0]
	flaw := worst.Vulnerability()
	cves := slices.DeleteFunc(slices.Clone(flaw.Aliases), func(id string) bool { return !strings.HasPrefix(id, "CVE-") || id == flaw.ID })
	t.paragraph()
	t.line(cell{words(severityLabel(worst), score(flaw)), toneOf(severityLabel(worst))}, cell{flaw.ID, bold},
		cell{join(", ", few(cves, 2), when(!alert.Since.IsZero(), "open since "+day(alert.Since))), dim})
	t.grid(2, [][]cell{{{flaw.Summary, plain}}})
	t.shortened(nil, eachPin(alert.Findings, t.alertPin))
}

func (t *terminal) alertPin(pin []report.Finding) []cell {
	flaw, repositories := pin[0].Vulnerability(), repositoriesOf(pin)
	fix := cell{"no fix", yellow}
	if fixOf(flaw) != "" {
		fix = cell{"upgrade to " + fixOf(flaw), green}
	} else if needsOnlyConfirming(flaw) {
		fix = cell{"confirm the version", plain}
	}
	if isClearedByTag(flaw) {
		fix.text += ", or move to " + newerSpec(flaw.Image)
	}
	most := mostLines
	if t.Verbose {
		most = len(repositories)
	}
	return []cell{
		{words(pinned(flaw.Artifact), when(inImage(pin[0]), "in "+pinned(pin[0].Declared())), when(pin[0].Certainty != report.Affected, "("+pin[0].Certainty.String()+")")), plain},
		fix, {few(repositories, most), plain},
	}
}
