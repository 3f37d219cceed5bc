package yamldoc

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

// ParseAbout is Parse for a reader that looks for a few keys, and spares the library the rest. A value of several
// lines is null when none of the words is in it, in its key or in a key above it. Faults in such a value may go unseen.
func (d Document) ParseAbout(words ...string) (*tree.Node, error) {
	if d.budget == nil {
		return d.Parse()
	}
	narrow, budget := d, *d.budget
	narrow.Text = d.narrowed(words)
	node, err := narrow.Parse()
	if err != nil && narrow.Text != d.Text {
		// The fault is named as the whole text shows it.
		*d.budget = budget
		return d.Parse()
	}
	return node, err
}

// narrowed empties the lines that are left out, so that the others keep their numbers.
func (d Document) narrowed(words []string) string {
	entries := d.Outline()
	if len(words) == 0 || slices.ContainsFunc(entries, Entry.setsAnchor) {
		return d.Text
	}
	mentions := func(text string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	}
	out := lineWriter{line: d.LinesBefore + 1}
	for len(entries) > 0 {
		first, field := entries[0], firstField(entries)
		switch {
		case mentions(first.Key):
			out.put(field...)
		case isLong(field) && !slices.ContainsFunc(field, func(e Entry) bool { return mentions(e.Text) }):
			first.Text = first.Text[:indexBeside(strings.TrimRight(first.firstLine(), " \t"), ':', 1)+1] + "\n"
			out.put(first)
		default:
			field = field[:1]
			out.put(first)
		}
		entries = entries[len(field):]
	}
	return out.String()
}

// firstField is the first entry, and those that make up its value if it is a key.
func firstField(entries []Entry) []Entry {
	end := 1
	for entries[0].Key != "" && end < len(entries) && entries[0].holds(entries[end]) {
		end++
	}
	return entries[:end]
}

// isLong is false for a value on one line below its key, which may be a tag beside an image.
func isLong(field []Entry) bool {
	first := field[0]
	if first.Value == "" {
		return len(field) > 2
	}
	return first.Key != "" && first.isBlockScalar() && strings.Count(strings.TrimSpace(first.Text), "\n") > 1
}

func (e Entry) firstLine() string {
	line, _, _ := strings.Cut(e.Text, "\n")
	return line
}

// setsAnchor errs towards yes. An alias can bring any part of the document under a wanted key.
func (e Entry) setsAnchor() bool {
	text := e.Text
	if e.isBlockScalar() {
		text = e.firstLine()
	}
	for from := 0; ; from++ {
		at := strings.IndexByte(text[from:], '&')
		from += at
		if at < 0 || from+1 == len(text) {
			return false
		}
		if (from == 0 || strings.ContainsAny(text[from-1:from], " \t[{,")) && text[from+1] != '&' && text[from+1] != ' ' {
			return true
		}
	}
}

// lineWriter puts entries on their own lines.
type lineWriter struct {
	strings.Builder
	line int
}

func (w *lineWriter) put(entries ...Entry) {
	for _, entry := range entries {
		for ; w.line < entry.Line; w.line++ {
			w.WriteByte('\n')
		}
		w.WriteString(entry.Text)
		w.line += strings.Count(entry.Text, "\n")
	}
}
