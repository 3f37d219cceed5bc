package reporters

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// mostLines is how much of a long list text shows without Options.Verbose.
const mostLines = 8

func renderText(w *bufio.Writer, doc report.Document, shown view, options Options) error {
	t := &terminal{w: w, Options: options}
	if shown.text != nil {
		shown.text(t)
	} else {
		t.page(shown.page(options), doc.Unexamined())
	}
	return nil
}

func (t *terminal) page(p page, gaps []report.Gap) {
	for _, listed := range p.tables {
		t.table(listed.filled())
	}
	t.gaps(gaps)
	if notes := words(p.notes...); notes != "" {
		t.paragraph()
		t.line(cell{text: notes})
	}
}

func (t *terminal) table(listed table) {
	if len(listed.rows) == 0 {
		return
	}
	t.paragraph()
	if listed.title != "" {
		t.line(cell{listed.title, bold})
	}
	rows := [][]cell{mapped(listed.columns, func(name string) cell { return cell{strings.ToUpper(name), dim} })}
	for _, row := range listed.rows {
		rows = append(rows, mapped(row, func(text string) cell { return cell{text, toneOf(text)} }))
	}
	t.grid(0, rows)
}

func (t *terminal) gaps(gaps []report.Gap) {
	var always, others [][]cell
	for _, line := range gapLines(gaps, t.Verbose) {
		if line.isPressing() {
			always = append(always, gapRow(line))
		} else {
			others = append(others, gapRow(line))
		}
	}
	t.section("Not examined", always, others)
}

func gapRow(line gapLine) []cell {
	if line.isPressing() {
		return []cell{{join(": ", line.where, line.Reason), yellow}}
	}
	return []cell{{join(": ", line.where, line.Reason), dim}}
}

// section shows all of the rows that matter, and the first of the others.
func (t *terminal) section(title string, all, others [][]cell) {
	if len(all)+len(others) > 0 {
		t.paragraph()
		t.line(cell{title, bold})
		t.shortened(all, others)
	}
}

func (t *terminal) shortened(all, others [][]cell) { t.shortenedAt(2, all, others) }

func (t *terminal) shortenedAt(indent int, all, others [][]cell) {
	if t.Verbose || len(others) <= mostLines+1 {
		t.grid(indent, slices.Concat(all, others))
		return
	}
	t.grid(indent, slices.Concat(all, others[:mostLines]))
	t.grid(indent, [][]cell{{{fmt.Sprintf("and %d more: --verbose shows all", len(others)-mostLines), dim}}})
}
