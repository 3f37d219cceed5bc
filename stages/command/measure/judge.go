package measure

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// judge looks for each suspect's content among all that is left, the cheapest places first.
func (m *measurer) judge(files []*File) {
	const plenty = 200
	doubtful, lost := map[*world.Repo][]*File{}, 0
	for _, file := range files {
		switch {
		case file.Fate != Lost || m.w.Stopped() || lost > plenty && file.blob == "" && m.impatient():
		case m.isLeft(file) || lost <= plenty && m.hasTwin(file):
			file.Fate = Kept
		case file.Tree != nil:
			doubtful[file.Tree.Repo] = append(doubtful[file.Tree.Repo], file)
			fallthrough
		default:
			lost++
		}
	}
	for repo, files := range doubtful {
		m.searchHistory(repo, files)
	}
	for _, file := range files {
		if file.Fate == Lost && file.named {
			file.Fate = Scratch
		}
	}
}

func (m *measurer) isLeft(file *File) bool {
	for _, repo := range m.w.Repos() {
		m.keepOf(repo).noteContents()
	}
	if file.Staged == "" && (m.left[file.Path] || m.isEdited(file)) {
		return true
	}
	if file.blob == "" {
		file.blob = m.w.ID(&world.Content{Origin: file.Path})
	}
	return m.left[file.blob] || file.Staged == "" && file.blob == file.After || file.Tree != nil && m.keepOf(file.Tree.Repo).isStaged(file.blob)
}

// isEdited reports whether a file's place is taken by a filter's version of it, or by text that only adds to it.
func (m *measurer) isEdited(file *File) bool {
	node := m.w.Find(file.Path)
	if !node.IsFile() {
		return false
	}
	after := node.Content()
	if after.Origin != "" || !world.KeepsMost(file.Size, after.Text) {
		return false
	}
	return slices.ContainsFunc(after.From, func(source *world.Content) bool { return source.Origin == file.Path }) ||
		int64(len(after.Text)) >= file.Size && file.Size > int64(len(world.Unknown)) && after.Text != world.Unknown &&
			strings.HasPrefix(after.Text, world.Text(&world.Content{Origin: file.Path}))
}

// hasTwin looks beside a file for a copy that stays.
func (m *measurer) hasTwin(file *File) bool {
	const mostCompared = 200
	if file.Staged != "" {
		return false
	}
	siblings := m.w.Follow(filepath.Dir(file.Path)).Children()
	return len(siblings) <= mostCompared && slices.ContainsFunc(siblings, func(node *world.Node) bool {
		return node.IsFile() && node.Origin != "" && node.Size() == file.Size && m.w.ID(node.Content()) == file.blob
	})
}

// searchHistory also looks for all that the index lets go, so that one search serves the staged versions too.
func (m *measurer) searchHistory(repo *world.Repo, files []*File) {
	k := m.keepOf(repo)
	var blobs []string
	for _, file := range files {
		if _, searched := k.inHistory[file.blob]; !searched && world.Known(file.blob) {
			blobs = append(blobs, file.blob)
		}
	}
	if len(blobs) > 0 {
		for _, tree := range repo.Opened() {
			for path := range tree.Unstaged {
				blobs = append(blobs, tree.Staged()[path].Blob)
			}
		}
		stored, err := repo.Checkout.Stored(m.ctx, blobs)
		m.w.Fail(err)
		k.search(blobs, stored)
	}
	for _, file := range files {
		if k.inHistory[file.blob] {
			file.Fate = Kept
		}
	}
}
