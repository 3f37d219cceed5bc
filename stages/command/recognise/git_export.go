package recognise

import (
	"cmp"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (g gitCall) outputFile(verb string) string {
	flags := map[string]string{"archive": "-o --output", "diff": "--output", "log": "--output", "show": "--output"}[verb]
	return g.options(flags).Value(flags)
}

func (g gitCall) writesFile(verb string) bool { return g.outputFile(verb) != "" }

func (g gitCall) followIntoFile(verb string) shell.Status {
	out, status := g.Capture(func(sub *shell.Shell) shell.Status {
		g := g
		g.Shell = sub
		return g.follow(verb)
	})
	g.Overwrite(g.Path(g.outputFile(verb)), out.Content())
	return status
}

func (g gitCall) archive() shell.Status {
	o := g.options("-o --output --format --prefix --remote")
	if tree := g.t.Tree(g.t.Resolve(o.Operand(0))); !o.Has("--remote") && g.Heard() {
		g.Out.Members = world.Tree{}
		paths, _ := g.pathspec(o.From(1), true).among(world.Paths(tree))
		for _, path := range paths {
			g.Out.Members[o.Value("--prefix")+path] = tree[path]
		}
	}
	return g.Unsure()
}

// show prints a committed patch, which can be taken back at no loss.
func (g gitCall) show() shell.Status {
	g.Out.Members = world.Tree{}
	return g.Unsure()
}

func (g gitCall) apply() shell.Status {
	if g.destroys("apply") {
		return g.takeBack(g.t.Dir)
	}
	return g.Unfollowed()
}

func (c call) patch() shell.Status {
	if o := c.options("-p -d -i -o"); o.Has("-R --reverse") && !o.Has("--dry-run -i -o") {
		c.Means()
		return c.takeBack(c.Path(cmp.Or(o.Value("-d"), ".")))
	}
	return c.Unfollowed()
}

// takeBack reverses the patch on standard input. One that a file holds can be applied again.
func (c call) takeBack(dir string) shell.Status {
	switch patch := c.In.Content(); {
	case len(patch.Holds) > 0 || world.Known(patch.Text):
	case patch.Members == nil:
		c.Blind("reverts changes that cannot be known beforehand")
	default:
		c.unpack(patch.Members, dir)
	}
	return c.Unfollowed()
}
