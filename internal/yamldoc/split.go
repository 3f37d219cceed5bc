package yamldoc

import "strings"

// Document is the text between two markers.
type Document struct {
	Text        string
	LinesBefore int
	budget      *budget
}

// budget is what the documents of one file may still use.
type budget struct {
	// aliased counts the values that aliases add, and marks the brackets, keys and items that are parsed.
	aliased, marks int
}

// maxDocuments bounds the documents of a file. The last holds all that follows, and is an error when parsed.
const maxDocuments = 100_000

// Split cuts a text at its markers without parsing it, so that a caller can choose what to parse.
// A marker at the start of a line is one wherever it stands, even inside a scalar.
// The library cannot be left to do this: it drops all that follows an empty document.
func Split(text string) (documents []Document) {
	text, budget := withPlainSpaces(text), budget{aliased: maxAliasedNodes, marks: maxFileMarks}
	start, startLine, offset, number := 0, 0, 0, 0
	for line := range strings.Lines(text) {
		next := offset + len(line)
		if isMarker(line) {
			if len(documents) == maxDocuments {
				return append(documents, Document{text[start:], startLine, nil})
			}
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
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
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
