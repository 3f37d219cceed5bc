package recognise

import (
	"slices"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// cleaner is one git clean.
type cleaner struct {
	gitCall
	spec                                pathspec
	folders, plain, ignored, nestedOnes bool
	// doomed holds the files, and entered the untracked folders, outermost first.
	doomed, entered []world.Other
}

func (g gitCall) clean() shell.Status {
	o := g.options("-e --exclude")
	if o.Has("-n --dry-run -h") || g.asks(o, "-i --interactive") {
		return g.Unsure()
	}
	if !o.Has("-f --force -i --interactive") && g.t.Settings().Is("clean.requireforce", true) {
		return failure
	}
	g.Destroys("`git clean -n` with the same flags lists what it deletes")
	c := &cleaner{
		gitCall: g, spec: g.pathspec(orHere(o.Operands), true), folders: o.Has("-d") || len(o.Operands) > 0,
		plain: !o.Has("-X"), ignored: o.Has("-X"), nestedOnes: len(o.Values("-f --force")) > 1,
	}
	g.t.Others(world.Listing{Extra: o.Values("-e --exclude"), OnlyExtra: o.Has("-x"), Visit: c.visit})
	c.sweep()
	return success
}

func (c *cleaner) visit(other world.Other) bool {
	wanted := other.Ignored && c.ignored || !other.Ignored && c.plain
	switch {
	case !other.Node.IsDir():
		if wanted && c.spec.matches(other.Path) {
			c.doomed = append(c.doomed, other)
		}
		return false
	case other.Node.IsRepository():
		if wanted && c.folders && c.nestedOnes && c.spec.matches(other.Path) {
			c.doomed = append(c.doomed, other)
		}
		return false
	case other.Ignored && !c.ignored, !c.folders && (other.Ignored || c.plain):
		return false
	case wanted && world.IsCache(other.Node.Name) && c.spec.matches(other.Path) && len(c.spec.exclude) == 0:
		c.doomed = append(c.doomed, other)
		return false
	}
	c.entered = append(c.entered, other)
	return true
}

// sweep spares, without -d, a folder that has nothing but ignored files: git takes that for an ignored folder.
func (c *cleaner) sweep() {
	doomed := map[*world.Node]bool{}
	for _, other := range c.doomed {
		doomed[other.Node] = true
	}
	for _, other := range c.doomed {
		if c.folders || !c.ignored || !c.onlyHolds(other.Node.Parent(), doomed) {
			c.Remove(other.Node)
		}
	}
	for _, folder := range slices.Backward(c.entered) {
		if c.folders && len(folder.Node.Children()) == 0 && c.spec.matches(folder.Path) {
			c.Remove(folder.Node)
		}
	}
}

func (c *cleaner) onlyHolds(folder *world.Node, doomed map[*world.Node]bool) bool {
	if _, known := doomed[folder]; !known {
		doomed[folder] = slices.ContainsFunc(c.entered, func(other world.Other) bool { return other.Node == folder }) &&
			!slices.ContainsFunc(folder.Children(), func(node *world.Node) bool { return !doomed[node] && (!node.IsDir() || !c.onlyHolds(node, doomed)) })
	}
	return doomed[folder]
}
