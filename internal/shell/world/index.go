package world

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
)

// Staged is the real index, by path.
func (t *Worktree) Staged() map[string]*git.Staged {
	if t.staged == nil && t.Own.Dir != "" {
		entries := ask(t.w, t.Own.GitDir+" index", t.Own.Index)
		t.staged = make(map[string]*git.Staged, len(entries))
		for i := range entries {
			t.staged[entries[i].Path], t.w.exampleID = &entries[i], entries[i].Blob
			if entries[i].Conflicted {
				t.noteConflict(entries[i])
			}
		}
	}
	return t.staged
}

// Index is changed through Stage alone.
func (t *Worktree) Index() Tree {
	if t.index == nil {
		t.index = make(Tree, len(t.Staged()))
		for path, entry := range t.staged {
			t.index[path] = &Content{Blob: entry.Blob, Mode: entry.Mode, Text: Unknown}
		}
	}
	return t.index
}

// Restaged is the index if the line has looked at it, and else nil.
func (t *Worktree) Restaged() Tree { return t.index }

// Stage puts content into the index, or takes a path out with nil.
func (t *Worktree) Stage(path string, content *Content) {
	if t.Conflict(path) != nil {
		t.settled[path] = true
	}
	if t.w.Same(t.Index()[path], content) {
		return
	}
	if t.staged[path] != nil && t.Unstaged[path] == nil {
		t.w.Destroys("")
		t.Unstaged[path] = t.w.Step
	}
	t.index[path] = content
	if content == nil {
		delete(t.index, path)
	}
}

// Tracks reports whether the real index has anything below a folder.
func (t *Worktree) Tracks(folder string) bool {
	if t.Own.Dir == "" {
		return false
	}
	entries := ask(t.w, t.Own.GitDir+" index", t.Own.Index)
	i, _ := slices.BinarySearchFunc(entries, folder+"/", func(entry git.Staged, path string) int { return strings.Compare(entry.Path, path) })
	return i < len(entries) && strings.HasPrefix(entries[i].Path, folder+"/")
}

// Node is what the work tree has at a path. Git follows no link on the way.
func (t *Worktree) Node(path string) *Node {
	node := t.w.Follow(t.Dir)
	for name := range strings.SplitSeq(path, "/") {
		node = node.Child(name)
	}
	return node
}

// File is the content that git would see at a path; nil for none.
func (t *Worktree) File(path string) *Content {
	entry, node := t.Staged()[path], t.Node(path)
	if staged := t.Index()[path]; staged != nil && (staged.Mode == git.SubmoduleMode && node.IsDir() || entry != nil && entry.Sparse) {
		return staged
	}
	if entry != nil && node.IsFile() && node.Content().Origin == Join(t.Own.Dir, filepath.FromSlash(path)) && t.Unchanged(node, entry) {
		node.content.Blob = entry.Blob
	}
	return node.Content()
}

// Unchanged reports whether a real file is what the real index has, but for its line ends.
func (t *Worktree) Unchanged(node *Node, entry *git.Staged) bool {
	info := node.Info()
	if info == nil || entry.Conflicted {
		return false
	}
	if uint32(info.Size()) == uint32(entry.Size) && info.ModTime().UnixNano() == entry.Modified {
		return true
	}
	file := &Content{Origin: node.Origin}
	if t.w.ID(file) == entry.Blob {
		return true
	}
	text := Text(file)
	return strings.Contains(text, "\r\n") && git.BlobID(strings.ReplaceAll(text, "\r\n", "\n"), entry.Blob) == entry.Blob
}

// Put makes the work tree have this content at a path, or no file with nil. Whatever is in the way goes.
func (t *Worktree) Put(path string, content *Content) {
	node, full := t.Node(path), Join(t.Dir, filepath.FromSlash(path))
	switch entry := t.Staged()[path]; {
	case t.w.Same(t.File(path), content), entry != nil && entry.Sparse:
	case content == nil:
		if !node.IsDir() {
			t.w.Remove(node)
		}
	case content.Mode == git.SubmoduleMode:
		t.w.MakeFolder(full)
	default:
		for i, letter := range path {
			if letter == '/' && !t.Node(path[:i]).IsDir() {
				t.w.Remove(t.Node(path[:i]))
				t.w.MakeFolder(Join(t.Dir, filepath.FromSlash(path[:i])))
			}
		}
		t.w.Place(full, content)
	}
}
