package yamldoc

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

const (
	maxScannedDepth = 64
	// maxLibraryText bounds what the YAML library is given, as its time grows with the square of a map's size.
	maxLibraryText = 2 << 20
)

// ScanLockfile reads a lockfile's documents. The scanner knows only the YAML that pnpm, Yarn and
// formatters write, and leaves any other document to the library, which is far slower.
// unread may be nil.
func ScanLockfile(text string, unread tree.Unread) ([]*tree.Node, error) {
	if err := CheckMarks(text); err != nil {
		return nil, err
	}
	var roots []*tree.Node
	for _, document := range Split(text) {
		root, err := (&scanner{rest: document.Text, number: document.LinesBefore, unread: unread}).document()
		if err != nil {
			if conflict := tree.Conflict(text); conflict != nil {
				return nil, conflict
			}
			if len(document.Text) > maxLibraryText {
				return roots, err
			}
			root, err = document.Parse()
		}
		if err != nil {
			return roots, fmt.Errorf("%w: the file is truncated or damaged", err)
		}
		if root.Kind != tree.Null {
			roots = append(roots, root)
		}
	}
	return roots, nil
}

// CheckMarks refuses a text whose lines hold too many values. The scanner counts its nodes between lines only.
func CheckMarks(text string) error {
	if len(text) > tree.MaxValues && strings.Count(text, ",")+strings.Count(text, "[")+strings.Count(text, "{") > tree.MaxValues/2 {
		return tree.ErrTooManyValues
	}
	return nil
}

// scanner reads indented text a line at a time.
type scanner struct {
	// rest follows the current line, whose text is in line less its indent. At the end, indent is -1.
	rest, line     string
	number, indent int
	// width is the length of the whole current line, less the space at its end.
	width int
	// classic is Yarn 1's dialect, in which a space alone parts a key from its value.
	classic bool
	depth   int
	unread  tree.Unread
	// section is the key of the root's field that is being read.
	section string
	// failedAt is the first line that was not understood, or 0.
	failedAt int
	arena    tree.Arena
	// open holds the fields of the maps that have not ended yet.
	open []tree.Field
}

// ScanIndented reads one document with the scanner alone. classic selects the dialect of Yarn 1.
func ScanIndented(text string, linesBefore int, classic bool) (*tree.Node, error) {
	return (&scanner{rest: text, number: linesBefore, classic: classic}).document()
}

func (s *scanner) document() (*tree.Node, error) {
	s.advance()
	root := s.nested(-1)
	if s.indent >= 0 {
		s.fail()
	}
	if s.arena.Full() {
		return nil, tree.ErrTooManyValues
	}
	if s.failedAt > 0 {
		return nil, fmt.Errorf("line %d: not what the package manager writes: the file is truncated or damaged", s.failedAt)
	}
	return root, nil
}

// advance moves to the next line that is neither blank nor a comment.
func (s *scanner) advance() {
	if s.arena.Full() {
		s.fail()
	}
	for s.rest != "" {
		end := strings.IndexByte(s.rest, '\n')
		if end < 0 {
			end = len(s.rest)
		}
		line := s.rest[:end]
		s.rest, s.number = s.rest[min(end+1, len(s.rest)):], s.number+1
		s.line = strings.TrimLeft(line, " ")
		s.indent = len(line) - len(s.line)
		s.line = trimEnd(s.line)
		s.width = s.indent + len(s.line)
		if s.line != "" && s.line[0] != '#' {
			return
		}
	}
	s.line, s.indent = "", -1
}

// column is where the text of the next scalar starts, after its quote if it has one.
func (s *scanner) column() int {
	column := s.width - len(s.line) + 1
	if s.line != "" && isQuote(s.line[0]) {
		column++
	}
	return column
}

func trimEnd(line string) string {
	for line != "" && line[len(line)-1] <= ' ' {
		line = line[:len(line)-1]
	}
	return line
}

// fail ends the scan.
func (s *scanner) fail() {
	s.failedAt = cmp.Or(s.failedAt, s.number)
	s.rest, s.line, s.indent = "", "", -1
}

// nested reads the value on the lines that are indented further than its parent.
func (s *scanner) nested(parent int) *tree.Node {
	s.depth++
	if s.depth > maxScannedDepth {
		s.fail()
	}
	defer func() { s.depth-- }()
	switch {
	case s.indent <= parent:
		return s.arena.New(tree.Null, s.number, "")
	case s.line[0] == '{' || s.line[0] == '[':
		return s.inline(parent)
	case strings.HasPrefix(s.line, "- "):
		return s.list()
	default:
		return s.mapping()
	}
}

func (s *scanner) list() *tree.Node {
	node, indent := s.arena.New(tree.List, s.number, ""), s.indent
	for s.indent == indent && s.enter("- ") {
		if _, _, isMap := s.cutKey(); isMap {
			node.Items = append(node.Items, s.nested(indent))
		} else {
			node.Items = append(node.Items, s.inline(indent))
		}
	}
	return node
}

// enter steps over an indicator, after which the rest of the line counts as indented.
func (s *scanner) enter(indicator string) bool {
	rest, found := strings.CutPrefix(s.line, indicator)
	if found {
		rest = strings.TrimLeft(rest, " ")
		s.line, s.indent = rest, s.indent+len(s.line)-len(rest)
	}
	return found
}

func (s *scanner) mapping() *tree.Node {
	node, indent, start := s.arena.New(tree.Map, s.number, ""), s.indent, len(s.open)
	for s.indent == indent {
		if field := s.field(indent); field.Value != nil {
			s.open = append(s.open, field)
		}
	}
	node.Fields, s.open = s.arena.Copy(s.open[start:]), s.open[:start]
	return node
}

// field has no value if it is unread, or if the scan has failed.
func (s *scanner) field(indent int) tree.Field {
	field := tree.Field{Line: s.number, Column: int32(s.column())}
	if s.classic && isQuote(s.line[0]) && strings.HasSuffix(s.line, ":") {
		field.Column-- // Such a key keeps its quotes.
	}
	if s.enter("? ") { // A key of over 1,024 characters is written this way.
		field = tree.NewField(s.inline(indent).Token(), nil)
		if s.indent != indent || !s.enter(": ") {
			s.fail()
		}
		field.Value = s.nested(indent)
		return field
	}
	key, value, ok := s.cutKey()
	field.Key, s.line = key, value
	if s.depth == 1 {
		s.section = key
	}
	switch {
	case !ok:
		s.fail()
	case s.depth == 3 && s.unread != nil && s.rest != "" && s.unread(s.section, key):
		// The last line is always read, because that is where a truncated file shows.
		s.advance()
		for s.indent > indent {
			s.advance()
		}
	case value == "":
		s.advance()
		field.Value = s.nested(indent)
	default:
		field.Value = s.inline(indent)
	}
	return field
}
