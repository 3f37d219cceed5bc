package advisory

import (
	"strings"
	"unicode"
)

const maxSummaryLength = 200

// summarize falls back on the first sentence of the details, which are Markdown.
func summarize(summary, details string) string {
	summary = oneLine(summary)
	if summary == "" {
		summary, _, _ = strings.Cut(firstParagraph(details), ". ")
	}
	if runes := []rune(summary); len(runes) > maxSummaryLength {
		return string(runes[:maxSummaryLength-1]) + "…"
	}
	return strings.TrimSuffix(summary, ".")
}

func firstParagraph(markdown string) string {
	var paragraph strings.Builder
	for line := range strings.Lines(markdown) {
		if prose := !strings.HasPrefix(line, "#") && strings.Trim(line, "-=_ \t\r\n") != ""; prose {
			paragraph.WriteString(line)
		} else if paragraph.Len() > 0 {
			break
		}
	}
	return oneLine(paragraph.String())
}

// oneLine also drops control characters, since the text ends up on a terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
