package world

import (
	"io/fs"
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

	entered bool
	index   Tree
	staged  map[string]*git.Staged
	// conflicts holds the real unmerged paths, and settled those of them that the line has staged.
	conflicts map[string]*Conflict
	settled   map[string]bool
	operation *git.Operation
}

// WorktreeAt finds the checkout that a folder of the picture lies in; nil for none. It starts no process.
func (w *World) WorktreeAt(dir string) *Worktree {
	for folder := w.Follow(dir); folder != nil; folder = folder.parent {
		if mark := folder.Child(".git"); mark != nil {
			if tree := w.worktreeOf(mark); tree != nil {
				tree.Dir, tree.entered = folder.Path(), true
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
	w.worktrees[mark] = w.RealWorktree(checkout)
	if mark.Path() != mark.Origin && w.Find(mark.Origin) != nil {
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

// HasSubmodules starts no process.
func (t *Worktree) HasSubmodules() bool { return t.Node(".gitmodules") != nil }

// Opened lists the checkouts that have been looked at.
func (r *Repo) Opened() []*Worktree { return r.worktrees }

// Entered lists those of them in which the line has run git or destroyed a file.
func (r *Repo) Entered() []*Worktree {
	return slices.DeleteFunc(slices.Clone(r.worktrees), func(t *Worktree) bool { return !t.entered && t.staged == nil })
}

// CanStash is false where `git stash` fails, or would end a merge in progress.
func (t *Worktree) CanStash() bool {
	if t.HasConflicts() || t.Operation().Verb != "" {
		return false
	}
	for _, entry := range t.Staged() {
		if entry.IntentToAdd {
			return false
		}
	}
	return t.Own.HasCommit()
}
