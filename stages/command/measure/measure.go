// Package measure compares a world.World with the real disk, and splits what is gone into what can be brought back and what cannot.
package measure

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// Rules are the user's word on what matters.
type Rules struct {
	Allow, Rebuildable glob.Set
	// Made tells when the conversation created a path; zero for one that it did not.
	Made func(path string) time.Time
	// Patience is how long counting goes on once the answer is certain.
	Patience time.Duration
	// Counts asks for the size of rebuildable folders too.
	Counts bool
}

// Fate says how a file can be brought back.
type Fate uint8

// The fates.
const (
	Lost Fate = iota
	// Scratch is the conversation's own, or the user has allowed its loss.
	Scratch
	// Internal is part of a git folder that goes as a whole, and is judged by its commits.
	Internal
	// Kept has its content in git or in another file, or has none.
	Kept
	// Runtime is an ignored log or a pid file.
	Runtime
	Rebuildable
)

// File is something on the real disk that would be gone.
type File struct {
	Node *world.Node
	Step *world.Step
	Fate Fate
	// Path is where it is, and Staged the blob when what goes is its version in the index.
	Path, Staged string
	Size         int64
	// After is git's name for the content that takes its place; empty for none, or where that is unknown.
	After string
	// Tree is its checkout; nil for none.
	Tree *world.Worktree
	// InIndex is the blob that the index has for its path; empty for none.
	InIndex string
	// Ignored and Stashable are set only for a file that is lost.
	Ignored, Stashable bool

	blob  string
	named bool
}

// Blob is git's name for the content; empty where it was not needed.
func (f *File) Blob() string { return f.blob }

// Result is all that a line would destroy on this machine.
type Result struct {
	Files []*File
	Refs  []Ref
	// GitFolders lists those that go as a whole.
	GitFolders []string
	// Worktrees lists the linked worktrees that go, and StagedChanges the changes that an index lets go.
	Worktrees     []*world.Worktree
	StagedChanges []StagedChange
	// Partial says that counting was cut short, so that there is more.
	Partial bool
	// Own lists the paths that the line creates, and Foreign those that it fills with content from elsewhere.
	Own, Foreign []string
	// Written lists all that it makes or changes.
	Written []string
}

// Loses reports whether anything is lost for good.
func (r Result) Loses() bool {
	return slices.ContainsFunc(r.Files, func(f *File) bool { return f.Fate == Lost }) ||
		slices.ContainsFunc(r.Refs, func(ref Ref) bool { return len(ref.Commits) > 0 })
}

type measurer struct {
	Result
	Rules
	ctx       context.Context
	w         *world.World
	survivors *world.Survivors
	places    map[string]*place
	keeps     map[*world.Repo]*keep
	// left holds the origins and the blobs of all content that the line has put somewhere.
	left    map[string]bool
	seen    map[string]bool
	started time.Time
	// suspects counts the files that git does not have as they are.
	suspects int
}

// Measure leaves any failure in the world's Err.
func Measure(ctx context.Context, w *world.World, rules Rules) Result {
	m := &measurer{
		Rules: rules, ctx: ctx, w: w, survivors: w.Survivors(), started: time.Now(),
		places: map[string]*place{}, keeps: map[*world.Repo]*keep{}, left: map[string]bool{}, seen: map[string]bool{},
	}
	m.notePlaced()
	if w.Answers == nil {
		return m.Result
	}
	for _, casualty := range slices.Backward(w.Casualties) {
		m.gather(casualty.Node, casualty)
	}
	slices.Reverse(m.Files)
	m.judge(m.Files)
	staged := m.stagedVersions()
	m.judge(staged)
	m.Files = append(m.Files, slices.DeleteFunc(staged, func(file *File) bool { return file.Fate != Lost })...)
	for _, repo := range w.Repos() {
		m.lostRefs(repo)
	}
	for _, file := range m.Files {
		if file.Fate != Lost {
			continue
		}
		if where := m.placeOf(filepath.Dir(file.Path)); where.tree != nil && where.gitFolder == "" {
			file.Stashable = true
			file.Ignored = where.entry(file.Path) == nil && where.ignores(file.Path, false)
		}
	}
	return m.Result
}

func (m *measurer) impatient() bool { return time.Since(m.started) > m.Patience }

func (m *measurer) notePlaced() {
	for _, node := range m.survivors.Placed {
		if node.Transient {
			continue
		}
		content, path := node.Content(), node.Path()
		if m.w.Answers != nil {
			m.noteLeft(content)
		}
		m.Written = append(m.Written, path)
		if node.Origin == path {
			continue
		}
		if _, err := os.Lstat(path); node.Origin != "" && !m.survivors.InPlace(node.Origin) {
			m.Foreign = append(m.Foreign, path)
		} else if err != nil && !strings.Contains(path, shell.Fresh) {
			m.Own = append(m.Own, path)
		}
	}
}

func (m *measurer) noteLeft(content *world.Content) {
	if content == nil {
		return
	}
	if content.Origin != "" {
		m.left[content.Origin] = true
	}
	if content.Origin == "" || content.Blob != "" {
		m.left[m.w.ID(content)] = true
	}
	for _, held := range content.Holds {
		m.noteLeft(held)
	}
}
