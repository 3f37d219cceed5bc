package yamldoc

import "strings"

// Document is the text between two markers.
type Document struct {
	Text        string
	LinesBefore int
	// budget is what aliases may still add, shared by the documents of a file.
	budget *int
}

// Split cuts a text at its markers without parsing it, so that a caller can choose what to parse.
// A marker at the start of a line is one wherever it stands, even inside a scalar.
// The library cannot be left to do this: it drops all that follows an empty document.
func Split(text string) (documents []Document) {
	text, budget := withPlainSpaces(text), maxAliasedNodes
	start, startLine, offset, number := 0, 0, 0, 0
	for line := range strings.Lines(text) {
		next := offset + len(line)
		if isMarker(line) {
			documents = append(documents, Document{text[start:offset], startLine, &budget})
			start, startLine = offset+len("---"), number
		} else if isDirective(line) && isBlank(text[start:offset]) {
			start, startLine = next, number+1
		}
		offset, number = next, number+1
	}
	return append(documents, Document{text[start:], startLine, &budget})
}

func isDirective(line string) bool {
	return strings.HasPrefix(line, "%YAML ") || strings.HasPrefix(line, "%TAG ")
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

// withPlainSpaces mends the no-break space that follows a key in text pasted from a web page, which would make the line a scalar.
func withPlainSpaces(text string) string {
	const pasted = ":\u00a0"
	if !strings.Contains(text, pasted) {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if key, value, found := strings.Cut(line, pasted); found && !strings.ContainsAny(strings.TrimLeft(key, " -"), " :") {
			line = key + ": " + value
		}
		out.WriteString(line)
	}
	return out.String()
}
