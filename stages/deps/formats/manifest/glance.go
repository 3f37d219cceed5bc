package manifest

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/yamldoc"
)

// TopLevel finds a key of a document's outermost map without parsing it, and gives the word that follows.
func TopLevel(document yamldoc.Document, key string) (value string, found bool) {
	text := document.Text
	margin, _ := FirstContent(text)
	for from := 0; ; {
		at := strings.Index(text[from:], key)
		if at < 0 {
			return "", false
		}
		before, hasMargin := strings.CutSuffix(strings.TrimRight(text[:from+at], `"'`), margin)
		from += at + len(key)
		if !hasMargin || before != "" && !strings.HasSuffix(before, "\n") {
			continue
		}
		if rest, isKey := strings.CutPrefix(strings.TrimLeft(text[from:], `"' `), ":"); isKey {
			rest, _, _ = strings.Cut(rest, "\n")
			rest, _, _ = strings.Cut(rest, "#")
			return strings.Trim(rest, "\"' \t"), true
		}
	}
}

// FirstContent splits the first line that is neither blank nor a comment into its indentation and the rest.
func FirstContent(text string) (margin, content string) {
	for line := range strings.Lines(text) {
		content = strings.TrimSpace(line)
		if content != "" && content[0] != '#' {
			return line[:len(line)-len(strings.TrimLeft(line, " "))], content
		}
	}
	return "", ""
}

// HasTopLevel reports whether a document's outermost map has any of the keys.
func HasTopLevel(document yamldoc.Document, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		_, found := TopLevel(document, key)
		return found
	})
}

// Mentions reports whether a text contains any of the words.
func Mentions(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
