package world

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
)

// The prefixes of refs. OnRemote names a branch as the remote itself has it, which is known only by its tracking ref.
const (
	Heads    = "refs/heads/"
	Tags     = "refs/tags/"
	Tracking = "refs/remotes/"
	OnRemote = "remote:"
	Stash    = "refs/stash"
)

// Repo is a repository's history and refs.
type Repo struct {
	// Checkout is where git is asked; the zero value for a repository that the line has made.
	Checkout git.Checkout
	// Drops lists the refs that were deleted or moved by force.
	Drops []Drop

	w        *World
	refs     map[string]string
	settings git.Settings
	stashes  []git.Commit
	// made holds the commits that the line has made.
	made      map[string]madeCommit
	trees     map[string]Tree
	blobs     map[string]string
	stashed   bool
	worktrees []*Worktree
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
	return &Repo{w: w, Checkout: checkout, made: map[string]madeCommit{}, trees: map[string]Tree{}, blobs: map[string]string{}}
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
func (r *Repo) Settings() git.Settings {
	if r.settings == nil {
		r.settings = git.Settings{}
		maps.Copy(r.settings, query(r, "settings", r.Checkout.Settings))
	}
	return r.settings
}

// Configure sets a key of git's configuration, until its result is called.
func (r *Repo) Configure(key, value string) (unset func()) {
	key = git.SettingKey(key)
	before := r.Settings()[key]
	r.settings[key] = []string{value}
	return func() { r.settings[key] = before }
}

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
	r.refs[ref] = commit
	if commit == "" {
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

// DropStash removes the nth stash. If the line made it, what went into it is put down to this step.
func (r *Repo) DropStash(n int) {
	for i, casualty := range r.w.Casualties {
		if casualty.Step == r.made[r.Stashes()[n].ID].step {
			r.w.Casualties[i].Step = r.w.Step
		}
	}
	r.Drops = append(r.Drops, Drop{Stash, r.Stashes()[n], true, r.w.Step})
	r.stashes = slices.Delete(r.stashes, n, n+1)
}
