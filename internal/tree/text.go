package tree

import (
	"fmt"
	"strings"
)

// Lines turns offsets in Text into line numbers. It is fastest when the offsets rise.
type Lines struct {
	Text           string
	offset, breaks int
}

// At is the line that holds the offset.
func (l *Lines) At(offset int) int {
	offset = min(offset, len(l.Text))
	if offset < l.offset {
		l.breaks -= strings.Count(l.Text[offset:l.offset], "\n")
	} else {
		l.breaks += strings.Count(l.Text[l.offset:offset], "\n")
	}
	l.offset = offset
	return l.breaks + 1
}

// Conflict returns an error that names the first merge-conflict marker in the text, or nil.
func Conflict(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.HasPrefix(line, "<<<<<<<") || strings.HasPrefix(line, ">>>>>>>") {
			return fmt.Errorf("line %d: merge-conflict markers: finish the merge", number)
		}
	}
	return nil
}
