package reporters

import (
	"bufio"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/report"
)

// mostRows keeps a report within the 65,536 characters of a pull-request comment.
const mostRows = 50

func renderMarkdown(w *bufio.Writer, doc report.Document, shown view, options Options) error {
	w.WriteString(when(verdictOf(doc) != "", "**"+markdownText(verdictOf(doc))+"**\n\n"))
	p := shown.page(options)
	if diff, ok := doc.(report.Diff); ok {
		p = diffComment(diff)
		w.WriteString(mermaid(graphOf(doc, mostLines)))
	}
	w.WriteString(when(p.lead != "", markdownText(p.lead)+"\n\n"))
	gaps := doc.Unexamined()
	if !options.Verbose {
		gaps = touchedGaps(gaps)
	}
	for _, listed := range append(p.tables, newlyIgnoredTable(doc), gapsTable(gaps, options.Verbose)) {
		markdownTable(w, listed.filled(), options)
	}
	if notes := words(p.notes...); notes != "" {
		fmt.Fprintln(w, markdownText(notes))
	}
	return nil
}

func markdownTable(w *bufio.Writer, listed table, options Options) {
	if len(listed.rows) == 0 {
		return
	}
	total := len(listed.rows) + listed.unlisted
	if listed.isFolded {
		fmt.Fprintf(w, "<details><summary>%s: %d</summary>\n\n", listed.title, total)
		defer w.WriteString("</details>\n\n")
	} else if listed.title != "" {
		w.WriteString("### " + listed.title + "\n\n")
	}
	shown := listed.rows
	if !options.Verbose {
		shown = shown[:min(len(shown), mostRows)]
	}
	fmt.Fprintf(w, "| %s |\n|%s\n", strings.Join(listed.columns, " | "), strings.Repeat("---|", len(listed.columns)))
	for _, row := range shown {
		fmt.Fprintf(w, "| %s |\n", strings.Join(mapped(row, markdownText), " | "))
	}
	if len(shown) < total {
		fmt.Fprintf(w, "\nAnd %d more: `--verbose` shows all.\n", total-len(shown))
	}
	w.WriteByte('\n')
}

// markdownWords finds each word, and takes a command between backticks as one.
var markdownWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^` ][^`]*`[.,:;]?( |$)|[^ ]+") })

// markdownText keeps a name from being read as markup. Forges turn mentions and addresses
// into links even after a backslash, so a word that could be one goes into a code span.
func markdownText(text string) string {
	return strings.Join(mapped(markdownWords().FindAllString(report.Plain(text), -1), markdownWord), " ")
}

func markdownWord(word string) string {
	word = strings.TrimSpace(word)
	isCommand := strings.Count(word, "`") == 2 && strings.HasPrefix(word, "`") && strings.HasSuffix(strings.TrimRight(word, ".,:;"), "`") &&
		!strings.HasPrefix(word, "``")
	switch {
	case word == ">":
		return "&gt;"
	case isCommand:
		return strings.ReplaceAll(word, "|", "¦")
	case strings.ContainsAny(word, "\\`*_[]<>|~&@#$!") || strings.Contains(word, "://") || strings.Contains(word, "www."):
		return "`" + strings.NewReplacer("`", "'", "|", "¦").Replace(word) + "`"
	default:
		return word
	}
}
