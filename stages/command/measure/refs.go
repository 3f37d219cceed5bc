package measure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// Ref is a branch, tag or stash that would go, or move by force.
type Ref struct {
	world.Drop
	Repo *world.Repo
	// Commits are those that nothing else would hold.
	Commits []git.Commit
	// Kept lists the tips that stay.
	Kept []string
}

func (m *measurer) lostRefs(repo *world.Repo) {
	k := m.keepOf(repo)
	drops := slices.Concat(repo.Drops, k.implied())
	if len(drops) == 0 {
		return
	}
	k.noteContents()
	kept, _ := repo.Reach(k.tips()...)
	seen := map[string]bool{}
	for _, drop := range drops {
		if seen[drop.Ref+drop.ID] || strings.HasPrefix(drop.Ref, world.Tracking) || m.w.Stopped() {
			continue
		}
		seen[drop.Ref+drop.ID] = true
		m.Refs = append(m.Refs, Ref{Drop: drop, Repo: repo, Kept: kept, Commits: k.lostWith(drop, kept)})
	}
}

// lostWith lists the commits whose work goes with a ref. On a remote, others may have built on them, so a rewritten copy is not enough.
func (k *keep) lostWith(drop world.Drop, kept []string) []git.Commit {
	if drop.Ref == world.Stash {
		if !k.repo.IsReal(drop.ID) || k.holdsStash(drop.ID) {
			return nil
		}
		return []git.Commit{drop.Commit}
	}
	commits, rewritesRemote := k.repo.Only(drop.ID, kept...), strings.HasPrefix(drop.Ref, world.OnRemote) && !drop.Deleted
	if len(commits) == 0 || rewritesRemote || k.m.Loses() && k.m.impatient() || !k.holdsChanges(commits, kept) {
		return commits
	}
	return nil
}

// implied lists the refs that go with a git folder, or with a worktree.
func (k *keep) implied() (drops []world.Drop) {
	if step := k.destroyedBy; step != nil {
		for _, ref := range k.repo.RealRefs() {
			if strings.HasPrefix(ref.Name, world.Heads) || strings.HasPrefix(ref.Name, world.Tags) {
				drops = append(drops, world.Drop{Ref: ref.Name, Commit: git.Commit{ID: ref.Commit}, Deleted: true, Step: step})
			}
		}
		for _, stash := range k.repo.Stashes() {
			drops = append(drops, world.Drop{Ref: world.Stash, Commit: stash, Deleted: true, Step: step})
		}
		k.repo.Worktrees()
	}
	for _, tree := range k.repo.Opened() {
		if !k.isAlive(tree) && tree.Branch() == "" && (k.destroyedBy != nil || !tree.Own.IsSubmodule()) {
			step := k.m.w.Casualties[len(k.m.w.Casualties)-1].Step
			drops = append(drops, world.Drop{Ref: "HEAD", Commit: git.Commit{ID: tree.Head}, Deleted: true, Step: cmp.Or(k.destroyedBy, step)})
		}
	}
	return drops
}

// holdsStash reports whether every file of a stash is somewhere else, as after it was applied.
func (k *keep) holdsStash(stash string) bool {
	var missing []string
	for path, content := range k.repo.StashChanges(stash) {
		inFiles := func(tree *world.Worktree) bool { return k.m.w.Same(tree.File(path), content) }
		if content != nil && !k.m.left[content.Blob] && !k.isStaged(content.Blob) && !slices.ContainsFunc(k.repo.Entered(), inFiles) {
			missing = append(missing, content.Blob)
		}
	}
	k.search(missing, missing)
	return !slices.ContainsFunc(missing, func(blob string) bool { return !k.inHistory[blob] })
}

// holdsChanges reports whether the work of some commits has come into what stays by another way: squashed, rebased or picked.
func (k *keep) holdsChanges(commits []git.Commit, kept []string) bool {
	tip, checkout := commits[0].ID, k.repo.Checkout
	base := k.repo.Fork(tip, kept...)
	if base == "" {
		return false
	}
	changes := k.repo.Changes(base, tip)
	landed, err := checkout.ChangesSince(k.m.ctx, base, kept)
	k.m.w.Fail(err)
	if len(changes) == 0 {
		return false
	}
	touched := map[string]bool{}
	for _, entry := range landed {
		if content, ok := changes[entry.Path]; ok && k.m.w.ID(content) == entry.Blob {
			delete(changes, entry.Path)
		}
		touched[entry.Path] = true
	}
	if slices.ContainsFunc(world.Paths(changes), func(path string) bool { return !touched[path] }) {
		return false
	}
	return len(changes) == 0 || k.holdsPatches(commits, base, kept)
}

func (k *keep) holdsPatches(commits []git.Commit, base string, kept []string) bool {
	ids := func(changes ...string) []string {
		ids, err := k.repo.Checkout.PatchIDs(k.m.ctx, changes)
		k.m.w.Fail(err)
		return ids
	}
	later, err := k.repo.Checkout.Since(k.m.ctx, base, kept)
	k.m.w.Fail(err)
	landed := ids(later...)
	var each []string
	for _, commit := range commits {
		each = append(each, commit.ID)
	}
	allLanded := func(ids []string) bool {
		return len(ids) > 0 && !slices.ContainsFunc(ids, func(id string) bool { return !slices.Contains(landed, id) })
	}
	return allLanded(ids(commits[0].ID+" "+base)) || allLanded(ids(each...))
}
