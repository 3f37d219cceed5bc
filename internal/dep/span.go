package dep

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tree"
)

// Span is where a file names an artifact.
// The cbor keys are the index's stored form: add new ones, and never reuse one.
type Span struct {
	// Line, Column and EndColumn are counted as report.Location counts.
	// They cover the name, and the spec if it is on the same line.
	Line      int `cbor:"1,keyasint,omitempty"`
	Column    int `cbor:"2,keyasint,omitempty"`
	EndColumn int `cbor:"3,keyasint,omitempty"`
	// Name is the name as it is written, which may be an alias or a longer address.
	// Spec is exactly the spec, so that an edit can replace it. A lockfile's packages have neither.
	Name ByteRange `cbor:"4,keyasint,omitempty"`
	Spec ByteRange `cbor:"5,keyasint,omitempty"`
}

// ByteRange is a part of a file as it is saved, with its byte order mark, encoding and line ends.
// It is zero for a value that is missing, computed, or written with escapes or in several parts.
type ByteRange struct {
	Start int32 `cbor:"1,keyasint,omitempty"`
	End   int32 `cbor:"2,keyasint,omitempty"`
}

// IsZero reports whether the value is not written in the file.
func (r ByteRange) IsZero() bool { return r.End == 0 }

// Locator turns tokens into spans. It takes a token only if the file has that text at that place, so a token from
// a masked template or from another file gives a line and no bytes. A nil locator gives lines alone.
type Locator struct {
	File *text.File
	// lines and columns say how far the text that is being read lies from the start of the file.
	lines, columns int
}

// Embedded gives the locator for a block of text that is indented in the file, and starts on a line.
func (l *Locator) Embedded(line int, block string) *Locator {
	if l == nil {
		return l
	}
	content := strings.TrimLeft(block, "\n")
	first, _, _ := strings.Cut(content, "\n")
	written, _ := l.File.Line(l.lines + line + len(block) - len(content))
	return &Locator{File: l.File, lines: l.lines + line - 1, columns: len(written) - len(first)}
}

// Span places a name and its spec, on the name's line.
func (l *Locator) Span(name, spec tree.Token) Span {
	span := l.Columns(name, spec)
	span.Name, span.Spec = l.saved(name), l.saved(spec)
	return span
}

// Columns is Span without the byte ranges. If neither token is written on the line, it covers the line's text.
func (l *Locator) Columns(name, spec tree.Token) Span {
	span := Span{Line: cmp.Or(name.Line, spec.Line)}
	if l == nil {
		return span
	}
	line, lineStart := l.File.Line(l.lines + span.Line)
	start, end := len(l.File.Text), 0
	for _, token := range [...]tree.Token{name, spec} {
		if at, ok := l.offset(token); ok && token.Line == span.Line {
			start, end = min(start, at), max(end, at+len(token.Text))
		}
	}
	if end == 0 {
		start = lineStart + len(line) - len(strings.TrimLeft(line, " \t"))
		end = start + len(strings.Trim(line, " \t"))
	}
	span.Column = 1 + l.File.Units(lineStart, start)
	span.EndColumn = span.Column + l.File.Units(start, end)
	return span
}

func (l *Locator) saved(token tree.Token) ByteRange {
	at, ok := l.offset(token)
	if !ok {
		return ByteRange{}
	}
	return ByteRange{Start: int32(l.File.SavedOffset(at)), End: int32(l.File.SavedOffset(at + len(token.Text)))}
}

// offset is where a token starts in the file's text, if it is written there.
func (l *Locator) offset(token tree.Token) (int, bool) {
	if l == nil || token.Text == "" || token.Column == 0 {
		return 0, false
	}
	line, lineStart := l.File.Line(l.lines + token.Line)
	column := l.columns + token.Column - 1
	return lineStart + column, column >= 0 && column < len(line) && strings.HasPrefix(line[column:], token.Text)
}

// LineText is a line as the file has it; empty when there is no such line.
func (l *Locator) LineText(number int) string {
	if l == nil {
		return ""
	}
	line, _ := l.File.Line(l.lines + number)
	return line
}
