package measure

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// StagedChange is an entry of a real index that a step discards, and that differs from HEAD or belongs to a lost file.
type StagedChange struct {
	git.Entry
	Tree *world.Worktree
	Step *world.Step
}

// stagedVersions lists the staged content that may be lost. It is no loss if the file has a later version that stays.
func (m *measurer) stagedVersions() (versions []*File) {
	lost := map[string]string{}
	for _, file := range m.Files {
		if file.Fate == Lost {
			lost[file.Path] = file.blob
		}
	}
	for _, repo := range m.w.Repos() {
		for _, tree := range repo.Opened() {
			discarded := m.discardedEntries(tree)
			for _, path := range slices.Sorted(maps.Keys(discarded)) {
				if version := m.stagedVersion(tree, tree.Staged()[path], discarded[path], lost); version != nil {
					versions = append(versions, version)
				}
			}
		}
	}
	return versions
}

// stagedVersion notes a discarded entry for undo, and is nil unless its content may be lost. Lost files' blobs are given by path.
func (m *measurer) stagedVersion(tree *world.Worktree, entry *git.Staged, step *world.Step, lost map[string]string) *File {
	if entry.Conflicted || entry.IntentToAdd || entry.Mode == git.SubmoduleMode {
		return nil
	}
	origin := filepath.Join(tree.Own.Dir, entry.Path)
	blob, isLost := lost[origin]
	isChange := m.w.ID(tree.Tree(tree.RealTip())[entry.Path]) != entry.Blob
	if !isChange && !isLost {
		return nil
	}
	m.StagedChanges = append(m.StagedChanges, StagedChange{entry.Entry, tree, step})
	switch {
	case entry.Mode == git.LinkMode, entry.Blob == git.BlobID("", entry.Blob), blob == entry.Blob:
		return nil
	case m.isMergeOutput(tree, entry, &world.Content{Blob: entry.Blob}), !isLost && !m.isOnlyStaged(tree, entry):
		return nil
	}
	return &File{Step: step, Path: origin, Staged: entry.Blob, blob: entry.Blob, Tree: tree, Size: entry.Size}
}

// discardedEntries gives the step that takes each path out of a checkout's index. A linked worktree that goes takes its whole index along.
func (m *measurer) discardedEntries(tree *world.Worktree) map[string]*world.Step {
	mark := filepath.Join(tree.Own.Dir, ".git")
	if tree.Own.GitDir == tree.Own.CommonDir || m.survivors.Has(mark) || m.isDestroyed(tree.Repo) {
		return tree.Unstaged
	}
	i := slices.IndexFunc(m.w.Casualties, func(casualty world.Casualty) bool {
		return casualty.Node.Origin != "" && world.Within(mark, casualty.Node.Origin)
	})
	if i < 0 {
		return tree.Unstaged
	}
	m.Worktrees = append(m.Worktrees, tree)
	all := map[string]*world.Step{}
	for path := range tree.Staged() {
		all[path] = m.w.Casualties[i].Step
	}
	return all
}

// isOnlyStaged reports whether a staged change is not in the real file, which is absent, empty or as it was committed.
func (m *measurer) isOnlyStaged(tree *world.Worktree, entry *git.Staged) bool {
	committed, origin := tree.Tree(tree.RealTip())[entry.Path], filepath.Join(tree.Own.Dir, entry.Path)
	if info, err := os.Lstat(origin); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || m.w.ID(committed) == entry.Blob {
		return m.w.ID(committed) != entry.Blob
	}
	return m.w.Same(committed, &world.Content{Origin: origin})
}
