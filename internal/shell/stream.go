package shell

import (
	"strings"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// Stream is what a pipe carries. A nil one is a terminal, or nothing.
type Stream struct {
	text strings.Builder
	read int
	// unheard marks what only a person or a harmless program reads.
	unheard bool
	// Holds and From are those of the content that it will become.
	Holds, From []*world.Content
	// Members is the same, for an archive or a patch.
	Members world.Tree
}

// NewStream holds text.
func NewStream(text string) *Stream {
	s := &Stream{}
	s.Print(text)
	return s
}

// Print adds text. Past a limit, the rest is unknown.
func (s *Stream) Print(text string) {
	const longest = 32 << 20
	if s.text.Len()+len(text) > longest {
		text = Unknown
	}
	s.text.WriteString(text)
}

// Lines prints each with a newline.
func (s *Stream) Lines(lines ...string) {
	for _, line := range lines {
		s.Print(line + "\n")
	}
}

// Copy prints a file's whole content.
func (s *Stream) Copy(content *world.Content) {
	s.Print(world.Text(content))
	s.Holds, s.Members = append(s.Holds, content), content.Members
}

// Rest takes all that is unread.
func (s *Stream) Rest() string {
	if s == nil {
		return ""
	}
	rest := s.text.String()[s.read:]
	s.read += len(rest)
	return rest
}

// Content takes all that is unread, as a file would have it.
func (s *Stream) Content() *world.Content {
	if s == nil {
		return &world.Content{}
	}
	return &world.Content{Text: s.Rest(), Holds: s.Holds, From: s.From, Members: s.Members}
}

// record takes the text up to a delimiter. Unknown text counts as a whole record.
func (s *Stream) record(delimiter string) (string, bool) {
	if s == nil {
		return "", false
	}
	record, _, found := strings.Cut(s.text.String()[s.read:], delimiter)
	s.read = min(s.read+len(record)+len(delimiter), s.text.Len())
	return record, found || !world.Known(record)
}

// SplitLines drops the final newline.
func SplitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Unescaped reads the escapes with which tools are told a separator.
func Unescaped(text string) string {
	return strings.NewReplacer(`\n`, "\n", `\0`, "\x00", `\t`, "\t", `\r`, "\r").Replace(text)
}

func (s *Stream) position() int {
	if s == nil {
		return 0
	}
	return s.read
}
