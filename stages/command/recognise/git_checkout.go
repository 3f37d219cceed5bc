package recognise

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// splitRevision tells a leading revision from the paths.
func (g gitCall) splitRevision(o shell.Options) (revision string, paths []string) {
	first := o.Operand(0)
	if o.Dashes == 0 || first == "" || o.Dashes < 0 && g.t.Resolve(first) == "" && first != "HEAD" && (len(o.Operands) > 1 || g.namesPath(first)) {
		return "", o.Operands
	}
	return first, o.From(1)
}

func (g gitCall) namesPath(word string) bool {
	_, all := g.pathspec([]string{word}, false).among(world.Paths(g.t.Index()))
	return all
}

func (g gitCall) checkout() shell.Status {
	o := g.options("-b -B --orphan --conflict --pathspec-from-file")
	revision, paths := g.splitRevision(o)
	if o.Has("--ours --theirs -2 -3") {
		revision, paths = "", o.Operands
	}
	if o.Has("--pathspec-from-file") {
		paths = []string{unknown}
	}
	if o.Has("-p --patch") && len(paths) == 0 {
		paths = []string{":/"}
	}
	if !world.Known(revision) && o.Dashes < 0 && len(paths) == 0 && !o.Has("-f --force") {
		g.Gap("its argument cannot be known, and is assumed to be a branch")
	}
	if len(paths) == 0 {
		return g.goTo(revision, o.Value("-b -B --orphan"), o.Has("-B"), o)
	}
	source := g.t.Index()
	if revision != "" {
		commit, ok := g.target(revision)
		source = g.t.Tree(commit)
		if !ok {
			return failure
		}
	}
	return g.restorePaths(source, world.Paths(source), paths, true, revision != "", o)
}

func (g gitCall) restore() shell.Status {
	o := g.options("-s --source --conflict --pathspec-from-file")
	staged, source := o.Has("-S --staged"), g.t.Index()
	if o.Has("--pathspec-from-file") {
		o.Operands = []string{unknown}
	}
	if revision := o.Value("-s --source"); revision != "" || staged {
		commit, ok := g.target(cmp.Or(revision, "HEAD"))
		source = g.t.Tree(commit)
		if !ok {
			return failure
		}
	}
	if len(o.Operands) == 0 && !o.Has("-p --patch") {
		return failure
	}
	return g.restorePaths(source, world.Paths(source, g.t.Index()), o.Operands, !staged || o.Has("-W --worktree"), staged, o)
}

func (g gitCall) restorePaths(source world.Tree, known, words []string, files, index bool, o shell.Options) shell.Status {
	paths, all := g.pathspec(words, true).among(known)
	if !all {
		return failure
	} else if g.asks(o, "-p --patch") {
		return success
	}
	fromIndex := !index && !o.Has("-s --source")
	unmerged := slices.ContainsFunc(paths, func(path string) bool { return g.t.Conflict(path) != nil })
	if fromIndex && unmerged && !o.Has("--ours --theirs -2 -3 -m --merge --conflict -f --force --ignore-unmerged") {
		return failure
	}
	for _, path := range paths {
		content := source[path]
		if fromIndex && g.restoreConflict(path, o) {
			continue
		}
		if files {
			g.Destroys("")
			g.t.Put(path, content)
		}
		if index {
			g.t.Stage(path, content)
		}
	}
	return success
}

func (g gitCall) switchTo() shell.Status {
	// Git refuses during a merge or a rebase, unless an earlier step may have ended it.
	if g.t.Operation().Verb != "" && g.t.Restaged() == nil && !g.Opaque && !g.t.HasMade() && len(g.Casualties) == 0 {
		return failure
	}
	o := g.options("-c -C --create --force-create --orphan")
	return g.goTo(o.Operand(0), o.Value("-c -C --create --force-create --orphan"), o.Has("-C --force-create"), o)
}

// goTo checks out a branch or a commit, and makes the branch that is named new.
func (g gitCall) goTo(revision, created string, resets bool, o shell.Options) shell.Status {
	head := world.Heads + cmp.Or(created, revision)
	if created == "" && g.t.Refs()[head] == "" && g.t.Refs()[world.Tracking+"origin/"+revision] != "" {
		created, revision = revision, "origin/"+revision
	}
	commit, ok := g.target(cmp.Or(map[string]string{"-": "@{-1}"}[revision], revision, "HEAD"))
	switch {
	case !ok || created != "" && !resets && g.t.Refs()[head] != "":
		return failure
	case o.Has("-f --force --discard-changes"):
		g.force(g.t.Tree(commit), false)
	case commit != g.t.Tip() && !g.moveTree(g.t.Tree(commit)):
		return failure
	}
	switch {
	case o.Has("--orphan"):
	case created != "":
		g.Step.Safer = cmp.Or(g.Step.Safer, saferForBranch)
		g.t.Force(head, commit)
	case o.Has("-d --detach") || revision != "" && revision != "HEAD" && g.t.Refs()[head] == "":
		head = commit
	case revision == "" || revision == "HEAD":
		return success
	}
	g.t.Leave(head)
	return success
}

func (g gitCall) checkoutIndex() shell.Status {
	o := g.options("--prefix")
	if !o.Has("-f --force") || o.Has("--prefix") || len(o.Operands) == 0 && !o.Has("-a --all") {
		return g.Unfollowed()
	}
	return g.restorePaths(g.t.Index(), world.Paths(g.t.Index()), o.Operands, true, false, o)
}
