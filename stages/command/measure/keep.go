package measure

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// keep is what one repository still holds at the end. Reflogs and dangling objects do not count.
type keep struct {
	m    *measurer
	repo *world.Repo
	// destroyedBy is the step that deletes its git folder; nil while it stays.
	destroyedBy *world.Step
	noted       bool
	staged      map[string]bool
	alive       map[*world.Worktree]bool
	// inHistory has an answer for each blob that was searched for.
	inHistory map[string]bool
}

func (m *measurer) keepOf(repo *world.Repo) *keep {
	if m.keeps[repo] == nil {
		m.keeps[repo] = &keep{m: m, repo: repo, alive: map[*world.Worktree]bool{}, inHistory: map[string]bool{}}
	}
	return m.keeps[repo]
}

func (m *measurer) isDestroyed(repo *world.Repo) bool {
	return !m.survivors.Has(filepath.Join(repo.Checkout.CommonDir, "objects"))
}

func (k *keep) isAlive(tree *world.Worktree) bool {
	if _, known := k.alive[tree]; !known {
		k.alive[tree] = !k.m.isDestroyed(k.repo) && k.m.survivors.Has(filepath.Join(tree.Own.Dir, ".git"))
	}
	return k.alive[tree]
}

func (k *keep) staysStaged(tree *world.Worktree, entry *git.Staged) bool {
	return k.isAlive(tree) && tree.Unstaged[entry.Path] == nil
}

func (k *keep) isStaged(blob string) bool {
	if k.staged == nil {
		k.staged = map[string]bool{}
		for _, tree := range k.repo.Entered() {
			for _, entry := range tree.Staged() {
				k.staged[entry.Blob] = k.staged[entry.Blob] || k.staysStaged(tree, entry)
			}
		}
	}
	return k.staged[blob]
}

// tips lists the commits of all that is left: refs here and on the remotes, stashes, and detached heads.
func (k *keep) tips() (tips []string) {
	destroyed := k.m.isDestroyed(k.repo)
	for ref, commit := range k.repo.Refs() {
		if strings.HasPrefix(ref, world.OnRemote) || !destroyed && ref != world.Stash && !strings.HasPrefix(ref, world.Tracking) {
			tips = append(tips, commit)
		}
	}
	if destroyed {
		return tips
	}
	for _, stash := range k.repo.Stashes() {
		tips = append(tips, stash.ID)
	}
	for _, tree := range k.repo.Worktrees() {
		if tree.Branch() == "" && (k.isAlive(tree) || tree.Own.IsSubmodule()) {
			tips = append(tips, tree.Head)
		}
	}
	return tips
}

// noteContents adds what the line has staged, stashed or committed to what is left.
func (k *keep) noteContents() {
	if k.noted {
		return
	}
	k.noted = true
	var trees []world.Tree
	for _, tree := range k.repo.Opened() {
		if k.isAlive(tree) {
			trees = append(trees, tree.Restaged())
		}
	}
	if k.repo.HasMade() {
		_, made := k.repo.Reach(k.tips()...)
		for _, commit := range made {
			trees = append(trees, k.repo.Tree(commit))
		}
	}
	for _, tree := range trees {
		for _, content := range tree {
			k.m.noteLeft(content)
		}
	}
}

// search notes which of some blobs history holds, given those that git has at all. What is not found in time counts as lost.
func (k *keep) search(blobs, stored []string) {
	const shortest = 700 * time.Millisecond
	var found map[string]bool
	if len(stored) > 0 {
		tips, _ := k.repo.Reach(k.tips()...)
		ctx, cancel := context.WithTimeout(k.m.ctx, max(shortest, k.m.Patience))
		defer cancel()
		found, _ = k.repo.Checkout.Reachable(ctx, stored, tips)
	}
	for _, blob := range blobs {
		k.inHistory[blob] = found[blob]
	}
}
