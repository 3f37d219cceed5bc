package recognise

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// target resolves a revision that a command moves to. One that cannot be told here may still exist when the line runs.
func (g gitCall) target(revision string) (commit string, ok bool) {
	if commit = g.t.Resolve(revision); commit != "" || revision == "HEAD" {
		return commit, true
	}
	isID := len(revision) >= 7 && strings.Trim(revision, "0123456789abcdef") == ""
	if !g.Opaque && world.Known(revision) && !isID {
		return "", false
	}
	g.Step.Guessed = true
	var published []string
	for _, name := range g.t.Named(world.Tracking) {
		published = append(published, g.t.Refs()[world.Tracking+name])
	}
	return g.t.Commit(g.t.Tree(g.t.Tip()), g.t.Fork(g.t.Tip(), published...)), true
}

// force makes the index and the files those of a tree, as git reset --hard does.
func (g gitCall) force(target world.Tree, recursive bool) {
	g.Destroys(saferForGit)
	for _, path := range world.Paths(g.t.Index(), target) {
		g.t.Put(path, target[path])
		g.t.Stage(path, target[path])
	}
	if recursive || g.has("--recurse-submodules") || g.t.HasSubmodules() && g.t.Settings().Get("submodule.recurse") == "true" {
		for _, inner := range g.submodules(nil) {
			inner.force(inner.t.Tree(inner.t.Tip()), true)
		}
	}
}

// moveTree goes to another tree as git checkout does: it keeps local changes, and refuses if any is in the way.
func (g gitCall) moveTree(target world.Tree) bool {
	head := g.t.Tree(g.t.Tip())
	changes := g.Diff(head, target)
	maps.DeleteFunc(changes, func(path string, content *world.Content) bool { return g.Same(g.t.Index()[path], content) })
	var plain []string
	for path := range changes {
		staged, file := g.t.Index()[path], g.t.File(path)
		if staged == nil && file != nil && plain == nil {
			plain = append(g.untracked(true, false), "")
		}
		if !g.Same(staged, head[path]) || staged != nil && file != nil && !g.Same(staged, file) || slices.Contains(plain, path) {
			return false
		}
	}
	for _, path := range world.Paths(changes) {
		g.t.Put(path, changes[path])
		g.t.Stage(path, changes[path])
	}
	return true
}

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

func (g gitCall) reset() shell.Status {
	o := g.options("")
	revision, paths := g.splitRevision(o)
	commit, ok := g.target(cmp.Or(revision, "HEAD"))
	switch target := g.t.Tree(commit); {
	case !ok || len(paths) > 0 && o.Has("--hard --soft --keep --merge"):
		return failure
	case o.Has("-p --patch"):
		return maybe
	case o.Has("--hard"):
		g.force(target, false)
	case o.Has("--merge"):
		for path := range g.Diff(g.t.Index(), target) {
			if g.Same(g.t.File(path), g.t.Index()[path]) {
				g.t.Put(path, target[path])
				g.t.Stage(path, target[path])
			}
		}
	case o.Has("--keep"):
		if !g.moveTree(target) {
			return failure
		}
	case !o.Has("--soft"):
		chosen, _ := g.pathspec(paths, true).among(world.Paths(g.t.Index(), target))
		for _, path := range chosen {
			g.t.Stage(path, target[path])
		}
	}
	switch {
	case o.Has("--hard --keep --merge") && g.t.Branch() == "":
		g.t.Leave(commit)
	case o.Has("--hard --keep --merge"):
		g.t.Force(g.t.Branch(), commit)
	case len(paths) == 0:
		g.t.Advance(commit) // The commits' work stays in the files.
	}
	return success
}

func (g gitCall) checkout() shell.Status {
	o := g.options("-b -B --orphan --conflict --pathspec-from-file")
	revision, paths := g.splitRevision(o)
	if o.Has("--pathspec-from-file") {
		paths = []string{unknown}
	}
	if !world.Known(revision) && o.Dashes < 0 && len(paths) == 0 && !o.Has("-f --force") {
		g.Gap("it is taken to name a branch")
	}
	if len(paths) == 0 {
		return g.goTo(revision, o.Value("-b -B --orphan"), o.Has("-B"), o)
	}
	source := g.t.Index()
	if revision != "" {
		commit, ok := g.target(revision)
		if source = g.t.Tree(commit); !ok {
			return failure
		}
	}
	return g.restorePaths(source, world.Paths(source), paths, true, revision != "", o)
}

func (g gitCall) restore() shell.Status {
	o := g.options("-s --source --pathspec-from-file")
	staged, source := o.Has("-S --staged"), g.t.Index()
	if o.Has("--pathspec-from-file") {
		o.Operands = []string{unknown}
	}
	if revision := o.Value("-s --source"); revision != "" || staged {
		commit, ok := g.target(cmp.Or(revision, "HEAD"))
		if source = g.t.Tree(commit); !ok {
			return failure
		}
	}
	if len(o.Operands) == 0 {
		return failure
	}
	return g.restorePaths(source, world.Paths(source, g.t.Index()), o.Operands, !staged || o.Has("-W --worktree"), staged, o)
}

func (g gitCall) restorePaths(source world.Tree, known, words []string, files, index bool, o shell.Options) shell.Status {
	paths, all := g.pathspec(words, true).among(known)
	if !all {
		return failure
	}
	for _, path := range paths {
		content := source[path]
		if entry := g.t.Staged()[path]; entry != nil && entry.Conflicted && o.Has("--ours --theirs -m --merge") {
			continue // Picking a side is how a conflict is resolved.
		}
		if files {
			g.Destroys("`git stash push -- PATH`, which takes the changes away and keeps them")
			g.t.Put(path, content)
		}
		if index {
			g.t.Stage(path, content)
		}
	}
	return success
}

func (g gitCall) switchTo() shell.Status {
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

func (g gitCall) readTree() shell.Status {
	o := g.options("")
	if commit, ok := g.target(o.Operand(0)); ok && o.Has("-u") && o.Has("--reset") {
		g.force(g.t.Tree(commit), false)
	}
	return maybe
}

func (g gitCall) checkoutIndex() shell.Status {
	o := g.options("--prefix")
	if !o.Has("-f --force") || o.Has("--prefix") || len(o.Operands) == 0 && !o.Has("-a --all") {
		return g.Unfollowed()
	}
	return g.restorePaths(g.t.Index(), world.Paths(g.t.Index()), o.Operands, true, false, o)
}
