package draft

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

// FileName is the route's words, and "home" for the top.
func FileName(route string) string {
	const longest = 60
	words := strings.FieldsFunc(strings.ToLower(route), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slug := []rune(strings.Join(words, "-"))
	return cmp.Or(string(slug[:min(len(slug), longest)]), "home") + ".yaml"
}

// YAML is the test's file. Provenance says where it came from.
func (d Draft) YAML(route, provenance string) string {
	var file strings.Builder
	fmt.Fprintf(&file, "# %s\n# It has never been run: review it before you commit it.\n", report.Plain(provenance))
	fmt.Fprintf(&file, "summary: %s\npriority: %s\n", scalar(d.Summary), d.Priority)
	for i, items := range [][]string{d.Tags, {route}, d.Steps} {
		if len(items) > 0 {
			file.WriteString([]string{"tags", "routes", "steps"}[i] + ":\n")
		}
		for _, item := range items {
			fmt.Fprintf(&file, "  - %s\n", scalar(item))
		}
	}
	return file.String()
}

// scalar quotes a text unless YAML reads it back as it is.
func scalar(text string) string {
	text = strings.TrimSpace(report.Plain(text))
	if nodes, err := yamldoc.Parse("key: " + text); err == nil && len(nodes) == 1 && nodes[0].Get("key").Text() == text && !strings.ContainsAny(text, "{:#") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
