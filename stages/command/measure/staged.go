package measure

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// stagedVersions lists what an index lets go. A staged version is no loss if the file has moved on from it, and stays.
func (m *measurer) stagedVersions() (versions []*File) {
	lost := map[string]string{}
	for _, file := range m.Files {
		if file.Fate == Lost {
			lost[file.Path] = file.blob
		}
	}
	for _, repo := range m.w.Repos() {
		for _, tree := range repo.Opened() {
			for _, path := range slices.Sorted(maps.Keys(tree.Unstaged)) {
				entry, origin := tree.Staged()[path], filepath.Join(tree.Own.Dir, path)
				blob, isLost := lost[origin]
				if !entry.Conflicted && entry.Mode != git.SubmoduleMode && entry.Mode != git.LinkMode && entry.Blob != git.BlobID("", entry.Blob) &&
					blob != entry.Blob && (isLost || m.isOnlyStaged(tree, entry)) {
					versions = append(versions, &File{Step: tree.Unstaged[path], Path: origin, Staged: entry.Blob, blob: entry.Blob, Tree: tree, Size: entry.Size})
				}
			}
		}
	}
	return versions
}

// isOnlyStaged reports whether a staged change is not in the real file, which is absent, empty or as it was committed.
func (m *measurer) isOnlyStaged(tree *world.Worktree, entry *git.Staged) bool {
	committed, origin := tree.Tree(tree.RealTip())[entry.Path], filepath.Join(tree.Own.Dir, entry.Path)
	if info, err := os.Lstat(origin); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || m.w.ID(committed) == entry.Blob {
		return m.w.ID(committed) != entry.Blob
	}
	return m.w.Same(committed, &world.Content{Origin: origin})
}
