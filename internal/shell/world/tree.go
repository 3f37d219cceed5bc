package world

import (
	"context"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/git"
)

// Tree maps paths, with "/", to contents.
type Tree map[string]*Content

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
		tree[entry.Path] = nil
		if entry.Blob != "" {
			tree[entry.Path] = &Content{Blob: entry.Blob, Mode: entry.Mode, Text: Unknown}
		}
	}
	return tree
}

// Changes is what differs between two commits, with nil for what the second lacks.
func (r *Repo) Changes(from, to string) Tree {
	if r.IsReal(from) && r.IsReal(to) {
		return treeOf(query(r, "changes "+from+to, func(ctx context.Context) ([]git.Entry, error) { return r.Checkout.Changes(ctx, from, to) }))
	}
	return r.w.Diff(r.Tree(from), r.Tree(to))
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

// Blobs reads stored content, each once. The result may hold more, and lacks what could not be read.
func (r *Repo) Blobs(ctx context.Context, ids ...string) map[string]string {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { _, read := r.blobs[id]; return read })
	if len(ids) > 0 && r.Checkout.Dir != "" {
		read, _ := r.Checkout.Blobs(ctx, ids)
		maps.Copy(r.blobs, read)
	}
	return r.blobs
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

// Paths lists, in order, the paths that any of the trees has.
func Paths(trees ...Tree) []string {
	var paths []string
	for _, tree := range trees {
		paths = slices.AppendSeq(paths, maps.Keys(tree))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
