package recognise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// The listings here are those that people pipe into rm, or into git branch -D. With any other option, the output is unknown.

func (g gitCall) lsFiles() shell.Status {
	o := g.options("")
	if !onlyHas(o, "-z -o --others -i --ignored --exclude-standard -m --modified -c --cached -d --deleted --directory") ||
		o.Has("-i --ignored") && !o.Has("-o --others") {
		return g.Unsure()
	}
	var paths []string
	if ignored := o.Has("-i --ignored"); o.Has("-o --others") {
		paths = g.untracked(!ignored, ignored || !o.Has("--exclude-standard"))
	}
	all := o.Has("-c --cached") || !o.Has("-o --others -m --modified -d --deleted")
	for _, path := range world.Paths(g.t.Index()) {
		if all || o.Has("-d --deleted") && g.t.File(path) == nil || o.Has("-m --modified") && !g.Same(g.t.File(path), g.t.Index()[path]) {
			paths = append(paths, path)
		}
	}
	paths, _ = g.pathspec(orHere(o.Operands), true).among(paths)
	return g.print(g.fromHere(paths), o)
}

func (g gitCall) grep() shell.Status {
	o := g.options("-e")
	matches, words := g.search(o)
	if matches == nil || !g.Heard() || !o.Has("-l --name-only") || !onlyHas(o, "-l --name-only -e -i -E -F -w -z -I") {
		return g.Unsure()
	}
	paths, _ := g.pathspec(orHere(words), true).among(world.Paths(g.t.Index()))
	return g.print(g.fromHere(slices.DeleteFunc(paths, func(path string) bool { return !mayMatch(g.t.Node(path), matches, true) })), o)
}

func (g gitCall) revParse() shell.Status {
	if slices.Equal(g.Args, []string{"--abbrev-ref", "HEAD"}) {
		g.Out.Lines(cmp.Or(strings.TrimPrefix(g.t.Branch(), world.Heads), "HEAD"))
		return success
	}
	o := g.options("")
	if commit := g.t.Resolve(o.Operand(0)); commit != "" && len(o.Operands) == 1 && onlyHas(o, "--verify -q --quiet --short") {
		g.Out.Lines(commit)
		return success
	}
	return g.Unsure()
}

func (g gitCall) forEachRef() shell.Status {
	o := g.options("--format --sort")
	prefix, ok := strings.CutPrefix(o.Operand(0)+"/", world.Heads)
	if !ok || len(o.Operands) > 1 || !o.Has("--format") {
		return g.Unsure()
	}
	o.Operands = []string{strings.TrimRight(prefix, "/") + "*"}
	return g.listBranches(o)
}

func (g gitCall) listBranches(o shell.Options) shell.Status {
	if o.Has("--show-current") {
		g.Out.Lines(strings.TrimPrefix(g.t.Branch(), world.Heads))
		return success
	}
	if !onlyHas(o, "-l -r --list --merged --no-merged --format --no-color -v --verbose") || cmp.Or(o.Value("--format"), "%(refname:short)") != "%(refname:short)" {
		return g.Unsure()
	}
	matches, base := shell.Matcher(cmp.Or(o.Operand(0), "*")), g.t.Resolve(cmp.Or(o.Value("--merged --no-merged"), "HEAD"))
	prefix := world.Heads
	if o.Has("-r") {
		prefix = world.Tracking
	}
	for _, name := range g.t.Named(prefix) {
		ref := prefix + name
		if matches(name) && (!o.Has("--merged --no-merged") || g.t.Contains(base, g.t.Refs()[ref]) == o.Has("--merged")) {
			g.Out.Lines(g.branchLine(name, o))
		}
	}
	return success
}

func (g gitCall) branchLine(name string, o shell.Options) string {
	ref, mark := world.Heads+name, "  "
	switch {
	case o.Has("--format"):
		return name
	case ref == g.t.Branch():
		mark = "* "
	case g.isCheckedOut(ref):
		mark = "+ "
	}
	if upstream := g.t.Upstream(ref); o.Has("-v --verbose") && upstream != "" && (g.Opaque || g.t.Refs()[upstream] == "") {
		return mark + name + " commit [" + strings.TrimPrefix(upstream, world.Tracking) + ": gone]" // A fetch may have pruned it.
	}
	return mark + name
}
