package reporters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

func lossOf(finding report.Finding) report.Loss {
	loss, _ := finding.Detail.(report.Loss)
	return loss
}

// Summary is what a hook says of a command, worst loss first. Hosts show ten lines, and some add one.
func Summary(preview report.Preview) string {
	const mostLines, longest = 9, 240
	if !preview.Held() {
		return passLine(preview)
	}
	closing := closingLines(preview)
	lines := lossLines(preview.Findings, mostLines-len(closing))
	lines[0] = "blastradius: " + lines[0]
	return strings.Join(mapped(append(lines, closing...), func(line string) string { return clip(report.Plain(line), longest) }), "\n")
}

// lossLines gives every finding its first line before any gets a second.
func lossLines(findings []report.Finding, room int) []string {
	const mostItems = 5
	shown := findings
	if len(findings) > room {
		shown = findings[:room-1]
	}
	var lines []string
	spare := room - min(len(findings), room)
	for _, finding := range shown {
		loss := lossOf(finding)
		var details []string
		if len(loss.Items) > 0 {
			details = append(details, few(loss.Items, mostItems))
		}
		details = append(details, loss.Notes...)
		details = details[:min(len(details), spare)]
		spare -= len(details)
		lines = append(append(lines, finding.Message), mapped(details, func(detail string) string { return "- " + detail })...)
	}
	if len(shown) < len(findings) {
		lines = append(lines, fmt.Sprintf("And %d more: `blastradius preview` shows all.", len(findings)-len(shown)))
	}
	return lines
}

func closingLines(preview report.Preview) []string {
	lines := []string{undoLine(preview.Undo), words("Nothing ran.", saferLine(preview))}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func saferLine(preview report.Preview) string {
	for _, finding := range preview.Findings {
		if safer := lossOf(finding).Safer; safer != "" {
			return "Safer: " + safer + "."
		}
	}
	return ""
}

func undoLine(save *report.Save) string {
	switch {
	case save == nil:
		return ""
	case save.ID == "":
		return "Nothing could be saved for undo: " + save.Missing + "."
	case save.Missing != "":
		return fmt.Sprintf("Only part is saved for `blastradius undo %s`: %s.", save.ID, save.Missing)
	default:
		return fmt.Sprintf("All of the local content is saved: `blastradius undo %s` brings it back.", save.ID)
	}
}

func passLine(preview report.Preview) string {
	return "Nothing would be lost for good" + when(len(preview.Gaps) > 0, " in the part that could be examined") + "."
}

func decision(preview report.Preview) string {
	if preview.Held() {
		return "hold"
	}
	return "pass"
}

func (t *terminal) preview(preview report.Preview) {
	for _, finding := range preview.Findings {
		loss, shade := lossOf(finding), plain
		if finding.Fails {
			shade = red
		}
		t.paragraph()
		t.line(cell{finding.Message, shade})
		t.shortened(nil, mapped(loss.Items, func(item string) []cell { return []cell{{text: item}} }))
		t.grid(2, mapped(loss.Notes, func(note string) []cell { return []cell{{note, dim}} }))
	}
	t.gaps(preview.Gaps)
	t.paragraph()
	if preview.Held() {
		t.line(cell{"HOLD:", alarm}, cell{text: words(closingLines(preview)...)})
	} else {
		t.line(cell{"PASS:", green}, cell{text: words(passLine(preview), undoLine(preview.Undo))})
	}
}

func previewPage(preview report.Preview) page {
	const mostItems = 20
	rows := mapped(preview.Findings, func(finding report.Finding) []string {
		loss := lossOf(finding)
		return []string{string(finding.Rule), finding.Message, few(loss.Items, mostItems), words(loss.Notes...)}
	})
	outcome := "pass: " + passLine(preview)
	if preview.Held() {
		outcome = "hold: " + words(closingLines(preview)...)
	}
	return page{tables: []table{{columns: []string{"Rule", "Finding", "What", "Notes"}, rows: rows}}, notes: []string{outcome}}
}
