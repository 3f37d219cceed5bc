package tree

import (
	"fmt"
	"strings"
)

// Lines turns offsets in Text into line numbers. It is fastest when the offsets rise.
type Lines struct {
	Text           string
	offset, breaks int
	// lineStart is the offset of the line that holds offset.
	lineStart int
}

// At is the line that holds the offset.
func (l *Lines) At(offset int) int {
	offset = min(offset, len(l.Text))
	breaks := strings.Count(l.Text[min(offset, l.offset):max(offset, l.offset)], "\n")
	if offset < l.offset {
		breaks = -breaks
	}
	if breaks != 0 {
		l.lineStart = strings.LastIndexByte(l.Text[:offset], '\n') + 1
	}
	l.offset = offset
	l.breaks += breaks
	return l.breaks + 1
}

// Token is the part Text[start:end], for a parser that gives offsets.
func (l *Lines) Token(start, end int) Token {
	line := l.At(start)
	return Token{Text: l.Text[start:end], Line: line, Column: start - l.lineStart + 1}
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
