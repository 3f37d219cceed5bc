package recognise

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// abandons reports whether a subcommand gives up all or one step of a merge, a rebase or the like.
func (g gitCall) abandons(verb string) bool {
	return shell.OneOf(verb, "merge rebase cherry-pick revert am") && g.has("--abort --skip")
}

// abandon is --abort and --skip. A rebase resets every tracked file, while the others keep unrelated edits.
func (g gitCall) abandon(verb string) shell.Status {
	operation, skips := g.t.Operation(), g.has("--skip")
	picks := shell.OneOf(verb, "cherry-pick revert") && shell.OneOf(operation.Verb, "cherry-pick revert")
	if operation.Verb != verb && !picks {
		return g.Unfollowed() // The line itself may have started one, which holds no work yet.
	}
	commit := g.t.Tip()
	if !skips {
		commit = cmp.Or(operation.Start, commit)
	}
	if verb == "rebase" {
		g.force(g.t.Tree(commit), false)
	} else if !g.resetMerge(g.t.Tree(commit)) {
		return failure
	}
	onBranch := strings.HasPrefix(operation.Branch, world.Heads)
	switch {
	case skips && onBranch && operation.Picking != "":
		g.Step.Safer = "`git branch backup REBASE_HEAD` keeps the skipped commit"
		g.t.Refs()[operation.Branch] = commit
		g.t.Drops = append(g.t.Drops, world.Drop{Ref: operation.Branch, Commit: git.Commit{ID: operation.Picking}, Step: g.Step})
	case skips:
	case onBranch:
		g.t.Leave(operation.Branch)
	case g.t.Branch() == "":
		g.t.Leave(commit)
	default:
		g.Step.Safer = saferForBranch
		g.t.Force(g.t.Branch(), commit)
	}
	if skips {
		return g.Unfollowed()
	}
	return success
}

// resetMerge is `git reset --merge`: it discards conflicts and staged changes, and refuses if a staged file has changed again.
func (g gitCall) resetMerge(target world.Tree) bool {
	var paths []string
	for _, path := range world.Paths(g.t.Index(), target) {
		staged, file, merged := g.t.Index()[path], g.t.File(path), g.t.Conflict(path) == nil
		if merged && g.Same(staged, target[path]) {
			continue
		}
		if merged && file != nil && !g.Same(file, staged) {
			return false
		}
		paths = append(paths, path)
	}
	for _, path := range paths {
		g.t.Put(path, target[path])
		g.t.Stage(path, target[path])
	}
	return true
}

// restoreConflict handles a path that is, or was, in conflict, when it is restored from the index. It reports whether the path is one.
func (g gitCall) restoreConflict(path string, o shell.Options) bool {
	conflict := g.t.Conflict(path)
	switch {
	case o.Has("-m --merge --conflict") && (conflict != nil || g.t.WasResolved(path)):
		g.Step.Rewrites = true
		markers := &world.Content{Text: unknown}
		g.t.Put(path, markers)
		if conflict == nil {
			g.t.Stage(path, markers)
		}
	case conflict == nil:
		return false
	case o.Has("--ours -2"):
		g.t.Put(path, conflict[world.Ours])
	case o.Has("--theirs -3"):
		g.t.Put(path, conflict[world.Theirs])
	}
	return true
}
