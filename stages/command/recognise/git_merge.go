package recognise

import (
	"cmp"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (g gitCall) merge() shell.Status {
	o := g.options("-m -s -X -F")
	return g.mergeIn(g.t.Resolve(o.Operand(0)), o)
}

func (g gitCall) mergeIn(other string, o shell.Options) shell.Status {
	switch tip := g.t.Tip(); {
	case other == "":
		return g.Unfollowed()
	case g.t.Contains(tip, other):
		return success
	case g.t.Contains(other, tip) && !o.Has("--no-ff --squash"):
		if !g.moveTree(g.t.Tree(other)) {
			return failure
		}
		g.t.Advance(other)
		return success
	case o.Has("--ff-only"):
		return failure
	}
	return g.takeIn(other, g.t.Fork(other, g.t.Tip()), o.Has("--squash --no-commit"))
}

func (g gitCall) cherryPick() shell.Status {
	o := g.options("-m -X")
	commit := g.t.Resolve(o.Operand(0))
	if parents := g.t.Parents(commit); len(o.Operands) == 1 && len(parents) == 1 && g.t.Contains(g.t.Tip(), parents[0]) {
		return g.takeIn(commit, parents[0], o.Has("-n --no-commit"))
	}
	return g.Unfollowed()
}

// merged takes each file from the side that changed it. Where both did, only git could say what results.
func (g gitCall) merged(ours, theirs, base string) (world.Tree, shell.Status) {
	merged, status := world.Tree{}, success
	maps.Copy(merged, g.t.Tree(ours))
	for path, content := range g.t.Changes(base, theirs) {
		if own := merged[path]; !g.Same(own, g.t.Tree(base)[path]) && !g.Same(own, content) {
			content, status = &world.Content{Text: unknown}, maybe
		}
		merged[path] = content
		if content == nil {
			delete(merged, path)
		}
	}
	return merged, status
}

func (g gitCall) takeIn(other, base string, uncommitted bool) shell.Status {
	merged, status := g.merged(g.t.Tip(), other, base)
	if !g.moveTree(merged) {
		return failure
	}
	if uncommitted {
		g.t.Merged = append(g.t.Merged, other)
	} else {
		g.t.Advance(g.t.Commit(merged, g.t.Tip(), other))
	}
	return status
}

// pull goes by the tracking ref, though the remote may have more.
func (g gitCall) pull() shell.Status {
	o := g.options("-s -X --depth")
	other := g.t.Refs()[g.t.Upstream(g.t.Branch())]
	if len(o.Operands) > 1 {
		other = g.t.Resolve(o.Operand(0) + "/" + o.Operand(1))
	}
	var status shell.Status
	if o.Has("-r --rebase") || g.t.Settings().Is("pull.rebase", false) && !o.Has("--no-rebase") {
		status = g.replay(other, other, o)
	} else {
		status = g.mergeIn(other, o)
	}
	return shell.And(status, g.Unfollowed())
}

func (g gitCall) rebase() shell.Status {
	o := g.options("-s -X -x --exec --onto")
	if o.Has("--abort --continue --skip --quit --root") || len(o.Operands) > 1 && g.goTo(o.Operand(1), "", false, shell.Options{}) == failure {
		return g.Unfollowed()
	}
	upstream := g.t.Resolve(cmp.Or(o.Operand(0), "@{u}"))
	return g.replay(upstream, cmp.Or(g.t.Resolve(o.Value("--onto")), upstream), o)
}

// replay puts what the branch has beyond upstream onto another commit, as one change. What upstream has beyond that is left behind.
func (g gitCall) replay(upstream, onto string, o shell.Options) shell.Status {
	tip := g.t.Tip()
	if upstream == "" || tip == "" || onto == upstream && g.t.Contains(tip, onto) {
		return g.Unfollowed()
	}
	if len(g.Diff(g.t.Tree(tip), g.files())) > 0 && !o.Has("--autostash") && !g.t.Settings().Is("rebase.autostash", false) {
		return g.unlessOpaque(failure)
	}
	base, commit, status := g.t.Fork(upstream, tip), onto, success
	if !g.t.Contains(upstream, tip) {
		var merged world.Tree
		merged, status = g.merged(onto, tip, base)
		commit = g.t.Commit(merged, onto)
	}
	g.moveTree(g.t.Tree(commit)) // Local changes that are in its way were stashed, and come back.
	g.t.Advance(commit)
	if onto != upstream && len(g.t.Only(base, slices.Collect(maps.Values(g.t.Refs()))...)) > 0 {
		g.Destroys(saferForBranch)
		g.t.Drops = append(g.t.Drops, world.Drop{Ref: cmp.Or(g.t.Branch(), "HEAD"), Commit: git.Commit{ID: tip}, Step: g.Step})
	}
	return status
}
