package yamldoc

import (
	"iter"
	"strings"
)

// document is the text between two markers.
type document struct {
	text        string
	linesBefore int
}

// documents splits at the markers, because the library drops all that follows an empty document.
// A marker at the start of a line is one wherever it stands, even inside a scalar.
func documents(text string) iter.Seq[document] {
	return func(yield func(document) bool) {
		start, startLine, offset, number := 0, 0, 0, 0
		for line := range strings.Lines(text) {
			next := offset + len(line)
			switch {
			case isMarker(line):
				if !yield(document{text[start:offset], startLine}) {
					return
				}
				start, startLine = offset+len("---"), number
			case strings.HasPrefix(line, "%YAML ") || strings.HasPrefix(line, "%TAG "):
				if isBlank(text[start:offset]) {
					start, startLine = next, number+1
				}
			}
			offset, number = next, number+1
		}
		yield(document{text[start:], startLine})
	}
}

func isMarker(line string) bool {
	return (strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")) &&
		(len(line) == 3 || line[3] == '\n' || line[3] == ' ' || line[3] == '\t')
}

func isBlank(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}
