package world

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
)

// Conflict holds the versions of an unmerged path by git's stage number. A side that lacks the file is nil.
type Conflict [4]*Content

// The stages of a conflict.
const (
	Ours   = 2
	Theirs = 3
)

// Conflict is nil for a path that is merged, or that the line has staged.
func (t *Worktree) Conflict(path string) *Conflict {
	t.Staged()
	if t.settled[path] {
		return nil
	}
	return t.conflicts[path]
}

func (t *Worktree) noteConflict(entry git.Staged) {
	if t.conflicts == nil {
		t.conflicts, t.settled = map[string]*Conflict{}, map[string]bool{}
	}
	if t.conflicts[entry.Path] == nil {
		t.conflicts[entry.Path] = &Conflict{}
	}
	t.conflicts[entry.Path][entry.Stage] = &Content{Blob: entry.Blob, Mode: entry.Mode, Text: Unknown}
}

// HasConflicts reports whether the real index has unmerged paths.
func (t *Worktree) HasConflicts() bool {
	t.Staged()
	return len(t.conflicts) > 0
}

// Operation is the merge or rebase that is really in progress.
func (t *Worktree) Operation() git.Operation {
	if t.operation == nil {
		t.operation = new(t.Own.Operation())
	}
	return *t.operation
}

// WasResolved reports whether the real index remembers a conflict at a path that is now merged.
func (t *Worktree) WasResolved(path string) bool {
	return t.Own.Dir != "" && slices.Contains(ask(t.w, t.Own.GitDir+" resolved", t.Own.Resolved), path)
}

// IsMergeOutput reports whether content is what the merge in progress wrote at a path, so that merging again brings it back.
func (t *Worktree) IsMergeOutput(path string, content *Content) bool {
	written := t.Tree(t.Operation().Merged)[path]
	if t.w.Same(written, content) {
		return true
	}
	t.Staged()
	if t.conflicts[path] == nil {
		return false
	}
	// The markers may have another style, or git may have kept no tree. Then no conflict may be gone, and no line may be new.
	var sides []string
	for _, side := range t.conflicts[path] {
		sides = append(sides, t.w.ID(side))
	}
	blobs := t.Blobs(t.w.ctx, slices.DeleteFunc(append(slices.Clone(sides), t.w.ID(written)), func(id string) bool { return id == "" })...)
	text := Text(content)
	if markers := countConflicts(text); markers == 0 || markers < countConflicts(blobs[t.w.ID(written)]) {
		return false
	}
	known := map[string]bool{}
	for _, side := range sides {
		for line := range strings.Lines(blobs[side]) {
			known[strings.TrimRight(line, "\r\n")] = true
		}
	}
	for line := range strings.Lines(text) {
		if !known[strings.TrimRight(line, "\r\n")] && !isMarker(line) {
			return false
		}
	}
	return true
}

func countConflicts(text string) int { return strings.Count("\n"+text, "\n<<<<<<<") }

func isMarker(line string) bool {
	return slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, line[:min(len(line), 7)])
}
