package reporters

import (
	"bufio"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/blastradius/blastradius/internal/report"
)

// tone is an SGR code; empty for the terminal's own.
type tone string

const (
	plain  tone = ""
	bold   tone = "1"
	dim    tone = "2"
	alarm  tone = "1;31"
	red    tone = "31"
	green  tone = "32"
	yellow tone = "33"
)

// toneOf colours the words that grade something.
func toneOf(word string) tone {
	switch word {
	case "critical", "malware", string(report.Fail):
		return alarm
	case "high", "unpinned", "merge":
		return red
	case "medium", "unscored", "partial", "drift", "release", string(report.Incomplete):
		return yellow
	case "exact", "sha", string(report.Pass):
		return green
	default:
		return plain
	}
}

type cell struct {
	text string
	tone tone
}

// terminal is the only way that text reaches the writer, so that every piece is made plain and fitted.
type terminal struct {
	w *bufio.Writer
	Options
	started bool
}

// paragraph leaves an empty line, unless nothing came before.
func (t *terminal) paragraph() {
	if t.started {
		t.w.WriteByte('\n')
	}
}

func (t *terminal) line(cells ...cell) { t.grid(0, [][]cell{cells}) }

// grid aligns the rows' columns. What is too long for the terminal is wrapped under the last column, or below the row.
func (t *terminal) grid(indent int, rows [][]cell) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			row[i].text = report.Plain(row[i].text)
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], runewidth.StringWidth(row[i].text))
		}
	}
	for _, row := range rows {
		t.row(indent, row, widths)
	}
}

func (t *terminal) row(indent int, row []cell, widths []int) {
	const gutter, narrowest = 2, 24
	written, start := 0, indent
	for i, c := range row {
		if c.text != "" {
			if t.Width > 0 && written > 0 && start+min(runewidth.StringWidth(c.text), narrowest) > t.Width {
				t.w.WriteByte('\n')
				written, start = 0, indent+2*gutter
			}
			if written == 0 {
				c.text = noCommand(c.text)
			}
			t.w.WriteString(strings.Repeat(" ", start-written))
			written = t.wrapped(c, start)
		}
		if widths[i] > 0 {
			start += widths[i] + gutter
		}
	}
	t.w.WriteByte('\n')
	t.started = true
}

// wrapped writes a cell from a column on, breaking it between words, and returns the column at which it ends.
func (t *terminal) wrapped(c cell, start int) int {
	for text := c.text; ; {
		head, rest := text, ""
		if room := max(t.Width-start, 1); t.Width > 0 && runewidth.StringWidth(text) > room {
			head, rest = breakAt(text, room)
		}
		t.paint(head, c.tone)
		if rest == "" {
			return start + runewidth.StringWidth(head)
		}
		t.w.WriteString("\n" + strings.Repeat(" ", start))
		text = rest
	}
}

func breakAt(text string, room int) (head, rest string) {
	head = runewidth.Truncate(text, room, "")
	if head == "" {
		return text, ""
	}
	if space := strings.LastIndexByte(text[:len(head)+1], ' '); space > 0 {
		return text[:space], text[space+1:]
	}
	return head, text[len(head):]
}

func (t *terminal) paint(text string, shade tone) {
	if t.Colour && shade != plain {
		text = "\x1b[" + string(shade) + "m" + text + "\x1b[0m"
	}
	t.w.WriteString(text)
}

// noCommand escapes the start of a line that GitHub's runner would obey in a log, however far it is indented.
func noCommand(line string) string {
	return when(strings.HasPrefix(strings.TrimSpace(line), "::"), `\`) + line
}
