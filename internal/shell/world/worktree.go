package world

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
)

// Worktree is one checkout of a repository.
type Worktree struct {
	*Repo
	// Dir is where it is in the picture, and Own where it really is.
	Dir string
	Own git.Checkout
	// Head is a branch's full name, or a commit.
	Head string
	// Merged lists the commits whose changes the next commit takes in.
	Merged []string
	// Unstaged holds the step that took each path's real version out of the index.
	Unstaged map[string]*Step

	index  Tree
	staged map[string]*git.Staged
}

// WorktreeAt finds the checkout that a folder of the picture lies in; nil for none. It starts no process.
func (w *World) WorktreeAt(dir string) *Worktree {
	for folder := w.Follow(dir); folder != nil; folder = folder.parent {
		if mark := folder.Child(".git"); mark != nil {
			if tree := w.worktreeOf(mark); tree != nil {
				tree.Dir = folder.Path()
				return tree
			}
		}
	}
	return nil
}

func (w *World) worktreeOf(mark *Node) *Worktree {
	if tree := w.worktrees[mark]; tree != nil {
		return tree
	}
	if mark.Origin == "" {
		w.worktrees[mark] = &Worktree{Repo: w.newRepo(git.Checkout{}), Head: Heads + "main", Unstaged: map[string]*Step{}}
		return w.worktrees[mark]
	}
	checkout, ok := git.At(filepath.Dir(mark.Origin))
	if !ok {
		return nil
	}
	if w.worktrees[mark] = w.RealWorktree(checkout); mark.Path() != mark.Origin && w.Find(mark.Origin) != nil {
		w.worktrees[mark] = newWorktree(w.newRepo(checkout), checkout) // What happens to a copy leaves the original alone.
	}
	return w.worktrees[mark]
}

// RealWorktree gives each real checkout one picture.
func (w *World) RealWorktree(checkout git.Checkout) *Worktree {
	repo := w.RepoOf(checkout)
	for _, tree := range repo.worktrees {
		if tree.Own.GitDir == checkout.GitDir {
			return tree
		}
	}
	repo.worktrees = append(repo.worktrees, newWorktree(repo, checkout))
	return repo.worktrees[len(repo.worktrees)-1]
}

func newWorktree(repo *Repo, checkout git.Checkout) *Worktree {
	return &Worktree{Repo: repo, Dir: checkout.Dir, Own: checkout, Head: checkout.Head(), Unstaged: map[string]*Step{}}
}

// Worktrees lists all the real checkouts of the repository.
func (r *Repo) Worktrees() []*Worktree {
	if r.Checkout.Dir != "" && slices.Contains(r.w.repos, r) {
		for _, checkout := range r.Checkout.Worktrees() {
			r.w.RealWorktree(checkout)
		}
	}
	return r.worktrees
}

// Init makes a folder a new repository, unless it is one.
func (w *World) Init(dir string) {
	if folder := w.MakeFolder(dir); folder.IsDir() && folder.Child(".git") == nil {
		folder.set(".git", &Node{Type: fs.ModeDir})
	}
}

// Branch is the full name of the branch that is checked out; empty when HEAD is detached.
func (t *Worktree) Branch() string {
	if t.Head == Heads+".invalid" && t.w.Answers != nil { // With reftables, only git can say.
		refs := ask(t.w, t.Own.GitDir+" own refs", t.Own.Refs)
		if i := slices.IndexFunc(refs, func(ref git.Ref) bool { return ref.Current }); i >= 0 {
			t.Head = refs[i].Name
		} else if commit := t.askRevision("HEAD"); commit != "" {
			t.Head = commit
		}
	}
	if strings.HasPrefix(t.Head, Heads) {
		return t.Head
	}
	return ""
}

// Tip is the commit that is checked out; empty before the first.
func (t *Worktree) Tip() string {
	if branch := t.Branch(); branch != "" {
		return t.Refs()[branch]
	}
	return t.Head
}

// Advance moves the branch, or a detached HEAD, in a way that gives up no work.
func (t *Worktree) Advance(commit string) {
	if branch := t.Branch(); branch != "" {
		t.Refs()[branch] = commit
	} else {
		t.Head = commit
	}
}

// Leave checks out another branch or commit, which abandons the commits of a detached HEAD.
func (t *Worktree) Leave(head string) {
	if t.Branch() == "" && t.Head != head {
		t.w.Destroys("`git branch NAME` keeps the commits")
		t.Drops = append(t.Drops, Drop{"HEAD", git.Commit{ID: t.Head}, false, t.w.Step})
	}
	t.Head = head
}

// Staged is the real index, by path.
func (t *Worktree) Staged() map[string]*git.Staged {
	if t.staged == nil && t.Own.Dir != "" {
		entries := ask(t.w, t.Own.GitDir+" index", t.Own.Index)
		t.staged = make(map[string]*git.Staged, len(entries))
		for i := range entries {
			t.staged[entries[i].Path], t.w.exampleID = &entries[i], entries[i].Blob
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
	if t.w.Same(t.Index()[path], content) {
		return
	}
	if t.staged[path] != nil && t.Unstaged[path] == nil {
		t.w.Destroys("")
		t.Unstaged[path] = t.w.Step
	}
	if t.index[path] = content; content == nil {
		delete(t.index, path)
	}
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

// Paths lists, in order, the paths that any of the trees has.
func Paths(trees ...Tree) []string {
	var paths []string
	for _, tree := range trees {
		paths = slices.AppendSeq(paths, maps.Keys(tree))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (t *Worktree) askRevision(revision string) string {
	if t.Own.Dir == "" {
		return ""
	}
	return ask(t.w, t.Own.GitDir+" resolve "+revision, func(ctx context.Context) (string, error) { return t.Own.Resolve(ctx, revision) })
}

// HasSubmodules starts no process.
func (t *Worktree) HasSubmodules() bool { return t.Node(".gitmodules") != nil }

// Opened lists the checkouts that have been looked at.
func (r *Repo) Opened() []*Worktree { return r.worktrees }

// Tracks reports whether the real index has anything below a folder.
func (t *Worktree) Tracks(folder string) bool {
	if t.Own.Dir == "" {
		return false
	}
	entries := ask(t.w, t.Own.GitDir+" index", t.Own.Index)
	i, _ := slices.BinarySearchFunc(entries, folder+"/", func(entry git.Staged, path string) int { return strings.Compare(entry.Path, path) })
	return i < len(entries) && strings.HasPrefix(entries[i].Path, folder+"/")
}

// RealTip is the commit that is checked out before the line runs.
func (t *Worktree) RealTip() string { return t.askRevision("HEAD") }
