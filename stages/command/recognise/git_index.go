package recognise

import (
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// untracked lists the files that the index lacks, leaving out other repositories.
func (g gitCall) untracked(plain, ignored bool) (paths []string) {
	g.t.Others(world.Listing{Visit: func(other world.Other) bool {
		if !other.Node.IsDir() && (other.Ignored && ignored || !other.Ignored && plain) {
			paths = append(paths, other.Path)
		}
		return (ignored || !other.Ignored) && !other.Node.IsRepository()
	}})
	return paths
}

func (g gitCall) add() shell.Status {
	o := g.options("--chmod")
	if o.Has("-n --dry-run -p --patch -i") || len(o.Operands) == 0 && !o.Has("-A --all -u --update") {
		return g.Unsure()
	}
	paths := world.Paths(g.t.Index())
	if !o.Has("-u --update") {
		paths = append(paths, g.untracked(true, o.Has("-f --force"))...)
	}
	chosen, all := g.pathspec(o.Operands, false).among(paths)
	for _, name := range o.Operands {
		if !all && !g.Opaque && !strings.ContainsAny(name, "*?:"+unknown) && g.Find(g.Path(name)) == nil && g.t.Index()[g.fromTop(name)] == nil {
			return failure
		}
	}
	for _, path := range chosen {
		if !o.Has("-N --intent-to-add") {
			g.t.Stage(path, g.t.File(path))
		} else if g.t.Index()[path] == nil {
			g.t.Stage(path, &world.Content{})
		}
	}
	if !all {
		return maybe
	}
	return success
}

func (g gitCall) commit() shell.Status {
	o := g.options("-m -F -C -c -t --message --file --author --date --fixup --squash --trailer")
	if o.Has("--dry-run -p --patch") {
		return g.Unsure()
	}
	tip, committed := g.t.Tip(), g.t.Index()
	if len(o.Operands) > 0 {
		committed = world.Tree{}
		maps.Copy(committed, g.t.Tree(tip))
	}
	if o.Has("-a --all") || len(o.Operands) > 0 {
		paths, _ := g.pathspec(o.Operands, false).among(world.Paths(g.t.Index()))
		for _, path := range paths {
			g.t.Stage(path, g.t.File(path))
			if g.t.File(path) == nil {
				delete(committed, path)
			} else {
				committed[path] = g.t.Index()[path]
			}
		}
	}
	if len(g.Diff(g.t.Tree(tip), committed))+len(g.t.Merged) == 0 && !o.Has("--amend --allow-empty") {
		return g.unlessOpaque(failure)
	}
	parents := []string{tip}
	if o.Has("--amend") {
		parents = slices.Clone(g.t.Parents(tip))
	}
	g.t.Advance(g.t.Commit(committed, append(parents, g.t.Merged...)...))
	g.t.Merged = nil
	return success
}

// unlessOpaque doubts an outcome that an earlier program may have changed.
func (c call) unlessOpaque(status shell.Status) shell.Status {
	if c.Opaque {
		return maybe
	}
	return status
}

func (g gitCall) rm() shell.Status {
	o := g.options("")
	paths, all := g.pathspec(o.Operands, true).among(world.Paths(g.t.Index()))
	head, cached := g.t.Tree(g.t.Tip()), o.Has("--cached")
	refuses := slices.ContainsFunc(paths, func(path string) bool {
		staged, changed := !g.Same(g.t.Index()[path], head[path]), g.t.File(path) != nil && !g.Same(g.t.Index()[path], g.t.File(path))
		return !o.Has("-f --force") && (staged && changed || !cached && (staged || changed))
	})
	namesFolder := slices.ContainsFunc(o.Operands, func(name string) bool { return g.Find(g.Path(name)).IsDir() && g.t.Index()[g.fromTop(name)] == nil })
	if len(o.Operands) == 0 || !all && !o.Has("--ignore-unmatch") || refuses || namesFolder && !o.Has("-r") || o.Has("-n --dry-run") {
		return failure
	}
	for _, path := range paths {
		if !cached {
			g.Remove(g.t.Node(path))
		}
		g.t.Stage(path, nil)
	}
	return success
}

func (g gitCall) mv() shell.Status {
	o := g.options("")
	for _, p := range g.pairs(o, true) {
		from, to, source := g.fromTop(p.from), g.fromTop(p.to), g.Find(g.Path(p.from))
		paths, all := g.pathspec([]string{p.from}, false).among(world.Paths(g.t.Index()))
		if existing := g.Find(p.to); source == nil || !all || o.Has("-n") || existing.IsDir() || existing != nil && !o.Has("-f --force") || !g.Move(source, p.to) {
			return failure
		}
		for _, path := range paths {
			g.t.Stage(to+strings.TrimPrefix(path, from), g.t.Index()[path])
			g.t.Stage(path, nil)
		}
	}
	return success
}
