package world

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
)

// The prefixes of refs. OnRemote names a branch as the remote itself has it, which is known only by its tracking ref.
const (
	Heads, Tags, Tracking = "refs/heads/", "refs/tags/", "refs/remotes/"
	OnRemote              = "remote:"
	Stash                 = "refs/stash"
)

// Tree maps paths, with "/", to contents.
type Tree map[string]*Content

// Repo is a repository's history and refs.
type Repo struct {
	// Checkout is where git is asked; the zero value for a repository that the line has made.
	Checkout git.Checkout
	// Drops lists the refs that were deleted or moved by force.
	Drops []Drop

	w       *World
	refs    map[string]string
	stashes []git.Commit
	// made holds the commits that the line has made.
	made      map[string]madeCommit
	trees     map[string]Tree
	stashed   bool
	worktrees []*Worktree
}

type madeCommit struct {
	tree    Tree
	parents []string
}

// Drop is a ref that no longer holds its commit.
type Drop struct {
	Ref string
	git.Commit
	Deleted bool
	Step    *Step
}

// Repos lists the real repositories that were looked at.
func (w *World) Repos() []*Repo { return w.repos }

// RepoOf gives each real repository one picture.
func (w *World) RepoOf(checkout git.Checkout) *Repo {
	for _, repo := range w.repos {
		if repo.Checkout.CommonDir == checkout.CommonDir {
			return repo
		}
	}
	w.repos = append(w.repos, w.newRepo(checkout))
	return w.repos[len(w.repos)-1]
}

func (w *World) newRepo(checkout git.Checkout) *Repo {
	return &Repo{w: w, Checkout: checkout, made: map[string]madeCommit{}, trees: map[string]Tree{}}
}

// query asks about a repository, of which a new one has nothing to say.
func query[T any](r *Repo, question string, run func(context.Context) (T, error)) (answer T) {
	if r.Checkout.Dir == "" {
		return answer
	}
	return ask(r.w, r.Checkout.CommonDir+" "+question, run)
}

// RealRefs lists the refs as they are before the line runs.
func (r *Repo) RealRefs() []git.Ref { return query(r, "refs", r.Checkout.Refs) }

// Settings is git's configuration.
func (r *Repo) Settings() git.Settings { return query(r, "settings", r.Checkout.Settings) }

// Refs maps full names to commits.
func (r *Repo) Refs() map[string]string {
	if r.refs == nil {
		r.refs = map[string]string{}
		for _, ref := range r.RealRefs() {
			r.refs[ref.Name], r.w.exampleID = ref.Commit, ref.Commit
			if name, ok := strings.CutPrefix(ref.Name, Tracking); ok {
				r.refs[OnRemote+name] = ref.Commit
			}
		}
	}
	return r.refs
}

// Named lists the refs under a prefix, without it.
func (r *Repo) Named(prefix string) (names []string) {
	for _, ref := range slices.Sorted(maps.Keys(r.Refs())) {
		if name, ok := strings.CutPrefix(ref, prefix); ok {
			names = append(names, name)
		}
	}
	return names
}

// Force points a ref at any commit, or deletes it with none.
func (r *Repo) Force(ref, commit string) {
	if old := r.Refs()[ref]; old != "" && old != commit {
		r.w.Destroys("")
		r.Drops = append(r.Drops, Drop{ref, git.Commit{ID: old}, commit == "", r.w.Step})
	}
	if r.refs[ref] = commit; commit == "" {
		delete(r.refs, ref)
	}
}

// Stashes lists the stash, newest first.
func (r *Repo) Stashes() []git.Commit {
	if !r.stashed && r.Refs()[Stash] != "" {
		r.stashes = slices.Clone(query(r, "stashes", r.Checkout.Stashes))
	}
	r.stashed = true
	return r.stashes
}

// PushStash adds a stash.
func (r *Repo) PushStash(commit string) {
	r.stashes = slices.Insert(r.Stashes(), 0, git.Commit{ID: commit})
}

// DropStash removes the nth stash.
func (r *Repo) DropStash(n int) {
	r.Drops = append(r.Drops, Drop{Stash, r.Stashes()[n], true, r.w.Step})
	r.stashes = slices.Delete(r.stashes, n, n+1)
}

// Commit makes a commit that exists only in the picture.
func (r *Repo) Commit(tree Tree, parents ...string) string {
	id := "made" + strconv.Itoa(len(r.made))
	r.made[id] = madeCommit{maps.Clone(tree), slices.DeleteFunc(parents, func(parent string) bool { return parent == "" })}
	return id
}

// Parents lists a commit's parents.
func (r *Repo) Parents(commit string) []string {
	if made, ok := r.made[commit]; ok || commit == "" {
		return made.parents
	}
	return query(r, "parents "+commit, func(ctx context.Context) ([]string, error) { return r.Checkout.Parents(ctx, commit) })
}

// Tree must not be changed. No commit has an empty one.
func (r *Repo) Tree(commit string) Tree {
	if made, ok := r.made[commit]; ok || commit == "" {
		return made.tree
	}
	if r.trees[commit] == nil {
		r.trees[commit] = treeOf(query(r, "tree "+commit, func(ctx context.Context) ([]git.Entry, error) { return r.Checkout.Entries(ctx, commit) }))
	}
	return r.trees[commit]
}

func treeOf(entries []git.Entry) Tree {
	tree := make(Tree, len(entries))
	for _, entry := range entries {
		if tree[entry.Path] = nil; entry.Blob != "" {
			tree[entry.Path] = &Content{Blob: entry.Blob, Mode: entry.Mode, Text: Unknown}
		}
	}
	return tree
}

// Changes is what differs between two commits, with nil for what the second lacks.
func (r *Repo) Changes(from, to string) Tree {
	if r.isReal(from) && r.isReal(to) {
		return treeOf(query(r, "changes "+from+to, func(ctx context.Context) ([]git.Entry, error) { return r.Checkout.Changes(ctx, from, to) }))
	}
	return r.w.Diff(r.Tree(from), r.Tree(to))
}

func (r *Repo) isReal(commit string) bool {
	_, made := r.made[commit]
	return commit != "" && !made
}

// Diff is what differs between two trees, with nil for what the second lacks.
func (w *World) Diff(from, to Tree) Tree {
	changes := Tree{}
	for path := range from {
		if to[path] == nil {
			changes[path] = nil
		}
	}
	for path, content := range to {
		if !w.Same(from[path], content) {
			changes[path] = content
		}
	}
	return changes
}

// Reach follows tips through the commits that the line has made, and gives those and the real ones behind them.
func (r *Repo) Reach(tips ...string) (onDisk, made []string) {
	seen := map[string]bool{"": true}
	for tips = slices.Clone(tips); len(tips) > 0; tips = tips[1:] {
		switch tip := tips[0]; {
		case seen[tip]:
		case r.isReal(tip):
			onDisk = append(onDisk, tip)
		default:
			made, tips = append(made, tip), append(tips, r.made[tip].parents...)
		}
		seen[tips[0]] = true
	}
	slices.Sort(onDisk)
	return onDisk, made
}

// Only lists the real commits that a tip reaches and the others do not.
func (r *Repo) Only(tip string, others ...string) []git.Commit {
	tips, _ := r.Reach(tip)
	others, _ = r.Reach(others...)
	if tips = slices.DeleteFunc(tips, func(tip string) bool { return slices.Contains(others, tip) }); len(tips) == 0 {
		return nil
	}
	question := "only " + strings.Join(tips, "") + " " + strings.Join(others, "")
	return query(r, question, func(ctx context.Context) ([]git.Commit, error) { return r.Checkout.Only(ctx, tips, others) })
}

// Contains reports whether a commit is in the history of a tip.
func (r *Repo) Contains(tip, commit string) bool {
	if _, made := r.Reach(tip); !r.isReal(commit) {
		return commit == "" || slices.Contains(made, commit)
	}
	return len(r.Only(commit, tip)) == 0
}

// Fork is the newest real commit that a tip shares with any of the others; empty for none.
func (r *Repo) Fork(tip string, others ...string) string {
	tips, _ := r.Reach(tip)
	if others, _ = r.Reach(others...); len(tips) == 0 || len(others) == 0 {
		return ""
	}
	question := "fork " + tips[0] + " " + strings.Join(others, "")
	return query(r, question, func(ctx context.Context) (string, error) { return r.Checkout.Fork(ctx, tips[0], others...) })
}

// Blobs reads stored content.
func (r *Repo) Blobs(ids ...string) map[string]string {
	return query(r, "blobs "+strings.Join(ids, ""), func(ctx context.Context) (map[string]string, error) { return r.Checkout.Blobs(ctx, ids) })
}

// StashChanges is what a stash changes, with its untracked files.
func (r *Repo) StashChanges(stash string) Tree {
	parents := r.Parents(stash)
	if len(parents) == 0 {
		return nil
	}
	changes := r.Changes(parents[0], stash)
	if len(parents) > 2 {
		maps.Copy(changes, r.Tree(parents[2]))
	}
	return changes
}

// HasMade reports whether the line has made a commit or a stash.
func (r *Repo) HasMade() bool { return len(r.made) > 0 }
