package ledger

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Conversation is one agent's part of a session. A subagent shares the session, but none of its parent's context.
type Conversation struct{ folder, marks string }

// Conversation takes ids as the host gives them; agent is empty for the main one.
func (f Folder) Conversation(session, agent string) Conversation {
	folder := f.path(conversationsFolder, digest(session))
	return Conversation{folder, filepath.Join(folder, digest(agent)+".told")}
}

// digest keeps what hosts and repositories say out of file names and off the disk.
func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

// Told reports which facts the agent has been told after a time.
func (c Conversation) Told(after time.Time) func(fact string) bool {
	content, _ := os.ReadFile(c.marks) // Without the file, it has been told nothing.
	told := map[string]bool{}
	for line := range strings.Lines(string(content)) {
		mark, at, _ := strings.Cut(strings.TrimSpace(line), " ")
		if seconds, err := strconv.ParseInt(at, 10, 64); err == nil && seconds > after.Unix() {
			told[mark] = true
		}
	}
	return func(fact string) bool { return told[digest(fact)] }
}

// Tell notes that the agent has been told these facts.
func (c Conversation) Tell(facts []string, now time.Time) error {
	var lines []byte
	for _, fact := range facts {
		lines = fmt.Appendln(lines, digest(fact), now.Unix())
	}
	return write(c.marks, os.O_APPEND, lines)
}

// Reset forgets what the agent was told, as the agent itself does when its context is compacted.
func (c Conversation) Reset() error { return unlessAbsent(os.Remove(c.marks)) }

// Leave keeps a value for a later hook of this session.
func (c Conversation) Leave(key string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return write(filepath.Join(c.folder, digest(key)), os.O_TRUNC, content)
}

// Take collects what was left under a key, once.
func (c Conversation) Take(key string, value any) bool {
	path := filepath.Join(c.folder, digest(key))
	content, err := os.ReadFile(path)
	return err == nil && os.Remove(path) == nil && json.Unmarshal(content, value) == nil
}
