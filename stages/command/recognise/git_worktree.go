package recognise

import (
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (g gitCall) worktree() shell.Status {
	o := g.options("-b -B --reason")
	switch dir := g.Path(o.Operand(1)); o.Operand(0) {
	case "add":
		if o.Has("-B") {
			g.point(world.Heads+o.Value("-B"), o.Operand(2))
		}
		g.Init(dir)
		return g.Unfollowed()
	case "remove":
		return g.removeWorktree(o.Operand(1), o.Has("-f --force"))
	}
	return g.Unsure()
}

// removeWorktree takes the ignored files too, of which git says nothing.
func (g gitCall) removeWorktree(name string, forced bool) shell.Status {
	if !world.Known(name) {
		g.Blind("removes a worktree that cannot be known beforehand")
		return maybe
	}
	folder := g.Follow(g.Path(name))
	for _, t := range g.t.Worktrees() {
		if t.Own.GitDir == t.Own.CommonDir || g.Follow(t.Dir) != folder && !strings.HasSuffix(t.Dir, "/"+name) {
			continue
		}
		if inner := (gitCall{g.in(t.Dir), t}); !forced && len(inner.changed()) > 0 {
			return failure
		}
		g.Remove(g.Follow(t.Dir))
		return success
	}
	return maybe
}

// submodules lists those that are checked out.
func (g gitCall) submodules(words []string) (inner []gitCall) {
	paths, _ := g.pathspec(words, true).among(world.Paths(g.t.Index()))
	for _, path := range paths {
		if node := g.t.Node(path); g.t.Index()[path].Mode == git.SubmoduleMode && node.IsRepository() && g.WorktreeAt(node.Path()) != g.t {
			inner = append(inner, gitCall{g.in(node.Path()), g.WorktreeAt(node.Path())})
		}
	}
	return inner
}

func (g gitCall) submodule() shell.Status {
	o := shell.Leading(g.Args, "")
	rest := shell.Parse(o.From(1), "-j --jobs --depth")
	switch verb := o.Operand(0); {
	case verb == "foreach":
		for _, inner := range g.submodules(nil) {
			inner.Script(strings.Join(shell.Leading(o.From(1), "").Operands, " "))
			if rest.Has("--recursive") {
				inner.submodule()
			}
		}
	case verb == "update" && rest.Has("-f --force"):
		for _, inner := range g.submodules(rest.Operands) {
			inner.force(inner.t.Tree(inner.t.Tip()), rest.Has("--recursive"))
		}
	case verb == "deinit" && rest.Has("-f --force"):
		for _, inner := range g.submodules(rest.Operands) {
			g.Remove(g.Follow(inner.t.Dir))
		}
	}
	return g.Unfollowed()
}
