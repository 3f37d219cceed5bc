package recognise

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (g gitCall) stash() shell.Status {
	o := g.options("-m --message")
	verb := o.Operand(0)
	if o.Dashes == 0 || verb == "" {
		verb, o.Operands = "push", append([]string{"push"}, o.Operands...)
	}
	n, named := world.StashNumber(o.Operand(1))
	switch exists := named && n < len(g.t.Stashes()); {
	case verb == "push":
		return g.pushStash(o, o.From(1))
	case verb == "save":
		return g.pushStash(o, nil)
	case verb == "clear", verb == "drop" && !world.Known(o.Operand(1)):
		g.Step.Guessed = verb == "drop"
		g.clearStash()
	case verb == "list" && len(g.Args) == 1:
		for i, stash := range g.t.Stashes() {
			g.Out.Lines(fmt.Sprintf("stash@{%d}: %s", i, stash.Subject))
		}
	case !shell.OneOf(verb, "drop pop apply"):
		return g.Unsure()
	case !exists || verb != "drop" && !g.applyStash(g.t.Stashes()[n].ID):
		return failure
	case verb != "apply":
		g.Destroys(saferForStash)
		g.t.DropStash(n)
	}
	return success
}

const saferForStash = "`git branch NAME stash@{N}` keeps a stash"

func (g gitCall) clearStash() {
	g.Destroys(saferForStash)
	for len(g.t.Stashes()) > 0 {
		g.t.DropStash(0)
	}
}

func (g gitCall) pushStash(o shell.Options, words []string) shell.Status {
	tip, spec := g.t.Tip(), g.pathspec(words, false)
	if tip == "" || o.Has("-p --patch") {
		return shell.StatusOf(tip != "")
	}
	head, index, files, others := g.t.Tree(tip), maps.Clone(g.t.Index()), maps.Clone(g.t.Index()), world.Tree{}
	var untracked []string
	if o.Has("-u --include-untracked -a --all") {
		untracked = g.untracked(true, o.Has("-a --all"))
	}
	tracked, _ := spec.among(world.Paths(index, head))
	if _, all := spec.among(slices.Concat(tracked, untracked)); !all {
		return failure
	}
	if o.Has("-S --staged") {
		tracked = slices.DeleteFunc(tracked, func(path string) bool { return !g.Same(g.t.File(path), index[path]) })
	}
	for _, path := range tracked {
		files[path] = g.t.File(path)
		if files[path] == nil {
			delete(files, path)
		}
	}
	untracked, _ = spec.among(untracked)
	for _, path := range untracked {
		others[path] = g.t.File(path)
	}
	if len(others)+len(g.Diff(head, files))+len(g.Diff(head, index)) == 0 {
		return success
	}
	g.t.PushStash(g.t.Commit(files, tip, g.t.Commit(index, tip), g.t.Commit(others)))
	if o.Has("-k --keep-index") {
		head = index
	}
	for _, path := range slices.Concat(untracked, tracked) {
		g.t.Put(path, head[path])
		g.t.Stage(path, head[path])
	}
	return success
}

// applyStash refuses, as git does, when a local change is in the way.
func (g gitCall) applyStash(stash string) bool {
	parents, changes := g.t.Parents(stash), g.t.StashChanges(stash)
	for path := range changes {
		if !g.Same(g.t.File(path), g.t.Index()[path]) {
			return false
		}
	}
	for _, path := range world.Paths(changes) {
		content, base := changes[path], g.t.Tree(parents[0])[path]
		if content != nil && !g.Same(g.t.File(path), base) {
			content = &world.Content{Text: unknown, Holds: []*world.Content{content, g.t.File(path)}}
		}
		g.t.Put(path, content)
		if base == nil && g.t.Tree(stash)[path] != nil {
			g.t.Stage(path, content)
		}
	}
	return true
}

// reflog matters for the stash alone, whose entries are a reflog.
func (g gitCall) reflog() shell.Status {
	o := g.options("")
	namesStash := slices.ContainsFunc(o.From(1), func(ref string) bool { return strings.Contains(ref, "stash") })
	switch {
	case !g.destroys("reflog") || o.Has("-n --dry-run"):
	case o.Has("--all") && o.Has("--expire") || namesStash:
		g.clearStash()
	case o.Has("--all") && o.Has("--expire-unreachable"):
		for g.Destroys(saferForStash); len(g.t.Stashes()) > 1; {
			g.t.DropStash(1)
		}
	}
	return g.Unsure()
}
