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
	commit = g.t.Resolve(revision)
	if commit != "" || revision == "HEAD" {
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
	g.Destroys("")
	for _, path := range world.Paths(g.t.Index(), target) {
		g.t.Put(path, target[path])
		g.t.Stage(path, target[path])
	}
	if recursive || g.has("--recurse-submodules") || g.t.HasSubmodules() && g.t.Settings().Is("submodule.recurse", false) {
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
		if !g.resetMerge(target) {
			return failure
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

func (g gitCall) readTree() shell.Status {
	o := g.options("")
	if commit, ok := g.target(o.Operand(0)); ok && o.Has("-u") && o.Has("--reset") {
		g.force(g.t.Tree(commit), false)
	}
	return maybe
}
