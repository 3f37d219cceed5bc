package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

func (c Conversation) madeFile() string { return filepath.Join(c.folder, "made") }

// Make notes the paths that the session creates, and those that it fills with content which is not its own.
func (c Conversation) Make(own, foreign []string, now time.Time) error {
	var lines []byte
	for _, path := range own {
		lines = fmt.Appendln(lines, digest(path), now.Unix())
	}
	for _, path := range foreign {
		lines = fmt.Appendln(lines, digest(path), 0)
	}
	if lines == nil {
		return nil
	}
	return write(c.madeFile(), os.O_APPEND, lines)
}

// Made tells when the session created a path, or the nearest folder above it of which it has a note.
// The time is zero for a path that is not its own.
func (c Conversation) Made() func(path string) time.Time {
	content, _ := os.ReadFile(c.madeFile()) // Without the file, it has made nothing.
	made := map[string]time.Time{}
	for line := range strings.Lines(string(content)) {
		mark, at, _ := strings.Cut(strings.TrimSpace(line), " ")
		made[mark] = time.Time{}
		if seconds, _ := strconv.ParseInt(at, 10, 64); seconds > 0 {
			made[mark] = time.Unix(seconds, 0)
		}
	}
	return func(path string) time.Time {
		for ; len(made) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
			if at, ok := made[digest(path)]; ok {
				return at
			}
		}
		return time.Time{}
	}
}

// Approve notes that the user has let one call of a tool run this command.
func (c Conversation) Approve(toolUse, command string) error {
	return c.Leave("approved "+toolUse, digest(command))
}

// Approved reports, once, whether the user has let this call run this command.
func (c Conversation) Approved(toolUse, command string) bool {
	var approved string
	return toolUse != "" && c.Take("approved "+toolUse, &approved) && approved == digest(command)
}
