package yamldoc

import (
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

// Entry is a line of a document as it looks without parsing, which is many times cheaper.
// Comments make no entries, nor do the further lines of a block scalar, a quoted one or a flow collection.
type Entry struct {
	// Line is counted in the file.
	Line int
	// Key is unquoted, and empty on a line that has none. Value is the rest of the line, less its comment.
	Key, Value string
	// Text is the whole line and the further lines of its value.
	Text string
	// valueColumn is where Value starts, as tree.Token counts.
	valueColumn int
	// edge is the column at which the line starts, and indent the one that follows its dashes.
	edge, indent int
}

// Outline lists the entries of a document, which need not be valid YAML.
func (d Document) Outline() (entries []Entry) {
	number, offset, start, bodyBeyond := d.LinesBefore, 0, 0, -1
	for line := range strings.Lines(d.Text) {
		number, offset = number+1, offset+len(line)
		content := strings.TrimLeft(line, " \t")
		switch edge := len(line) - len(content); {
		case content == "" || content == "\n":
		case bodyBeyond >= 0 && edge > bodyBeyond:
			entries[len(entries)-1].Text = d.Text[start:offset]
		case content[0] == '#':
			bodyBeyond = -1
		default:
			entry := newEntry(line, number, edge)
			entries, start, bodyBeyond = append(entries, entry), offset-len(line), entry.bodyBeyond()
		}
	}
	return entries
}

func newEntry(line string, number, edge int) Entry {
	content := strings.TrimSpace(line)
	entry := Entry{Line: number, Text: line, edge: edge, indent: edge}
	for content == "-" || strings.HasPrefix(content, "- ") {
		rest := strings.TrimLeft(content[1:], " ")
		content, entry.indent = rest, entry.indent+len(content)-len(rest)
	}
	if colon := indexBeside(content, ':', 1); colon > 0 && content[0] != '{' && content[0] != '[' {
		entry.Key, content = strings.Trim(content[:colon], `"' `), content[colon+1:]
	}
	entry.valueColumn = len(strings.TrimRight(line, " \t\n")) - len(strings.TrimSpace(content)) + 1
	if comment := indexBeside(content, '#', -1); comment >= 0 {
		content = content[:comment]
	}
	entry.Value = strings.TrimSpace(content)
	return entry
}

// ValueToken is Value with its place.
func (e Entry) ValueToken() tree.Token {
	return tree.Token{Text: e.Value, Line: e.Line, Column: e.valueColumn}
}

// indexBeside finds a mark that has white space, or the text's end, on one side: -1 before it, 1 after.
func indexBeside(text string, mark byte, side int) int {
	for i := range len(text) {
		if next := i + side; text[i] == mark && (next < 0 || next == len(text) || text[next] == ' ' || text[next] == '\t') {
			return i
		}
	}
	return -1
}

// bodyBeyond is the column beyond which the next lines continue the value; -1 when none can.
func (e Entry) bodyBeyond() int {
	switch {
	case !e.isBlockScalar() && strings.IndexAny(e.Value, `"'[{`) != 0:
		return -1
	case e.Key != "":
		return e.indent
	case e.isItem():
		return e.indent - 2
	default:
		return -1
	}
}

func (e Entry) isItem() bool { return e.indent > e.edge }

func (e Entry) isBlockScalar() bool {
	header := strings.TrimRight(e.Value[strings.LastIndexByte(e.Value, ' ')+1:], "+-123456789")
	return header == "|" || header == ">"
}

// holds reports whether a later entry is part of this key's value, provided that all between them are.
func (e Entry) holds(later Entry) bool {
	return later.edge > e.indent || later.edge == e.indent && later.isItem()
}
