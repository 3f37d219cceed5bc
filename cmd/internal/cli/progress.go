package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/blastradius/blastradius/internal/report"
)

// progressBar draws on stderr, only on a terminal and only once a run has proved long.
type progressBar struct {
	Process
	width int
	next  time.Time
	drawn bool
}

func newProgressBar(p Process) *progressBar {
	const patience = 200 * time.Millisecond
	return &progressBar{Process: p, width: terminalWidth(p.Stderr), next: p.Now().Add(patience)}
}

func (b *progressBar) update(done, total int, name string) {
	const cells, frame = 24, 50 * time.Millisecond
	if b.width == 0 || b.Now().Before(b.next) {
		return
	}
	b.next, b.drawn = b.Now().Add(frame), true
	filled := cells * done / total
	line := fmt.Sprintf("%s%s %d/%d %s", strings.Repeat("█", filled), strings.Repeat("░", cells-filled), done, total, report.Plain(name))
	fmt.Fprint(b.Stderr, "\r\x1b[K", runewidth.Truncate(line, b.width-1, ""))
}

func (b *progressBar) clear() {
	if b.drawn {
		fmt.Fprint(b.Stderr, "\r\x1b[K")
	}
}
