package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// The listings here are those that people pipe into rm, or into git branch -D. With any other option, the output is unknown.

func (g gitCall) print(paths []string, o shell.Options) shell.Status {
	for _, path := range paths {
		g.Out.Print(path + map[bool]string{true: "\x00", false: "\n"}[o.Has("-z")])
	}
	return success
}

func (g gitCall) lsFiles() shell.Status {
	o := g.options("")
	if !onlyHas(o, "-z -o --others -i --ignored --exclude-standard -m --modified -c --cached -d --deleted --directory") || o.Has("-i --ignored") && !o.Has("-o --others") {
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
	if len(o.Operands) == 0 {
		o.Operands = []string{"."}
	}
	paths, _ = g.pathspec(o.Operands, true).among(paths)
	for i, path := range paths {
		paths[i], _ = filepath.Rel(g.fromTop("."), path) // Both are relative to the top.
	}
	return g.print(paths, o)
}

func (g gitCall) files() world.Tree {
	files := world.Tree{}
	for path := range g.t.Index() {
		if content := g.t.File(path); content != nil {
			files[path] = content
		}
	}
	return files
}

func (g gitCall) diff() shell.Status {
	o := g.options("")
	revision, words := g.splitRevision(o)
	if !onlyHas(o, "-z --name-only --cached --staged --quiet --exit-code") || !o.Has("--name-only --quiet") || revision != "" && revision != "HEAD" {
		return g.Unsure()
	}
	from, to := g.t.Index(), g.files()
	if o.Has("--cached --staged") {
		to = from
	}
	if o.Has("--cached --staged") || revision != "" {
		from = g.t.Tree(g.t.Tip())
	}
	paths, _ := g.pathspec(words, true).among(world.Paths(g.Diff(from, to)))
	if o.Has("--quiet") {
		return g.unlessOpaque(shell.StatusOf(len(paths) == 0))
	}
	return g.print(paths, o)
}

// changed is the lines of git status --porcelain, with each untracked file listed.
func (g gitCall) changed() (lines []string) {
	head, index, files := g.t.Tree(g.t.Tip()), g.t.Index(), g.files()
	letter := func(from, to *world.Content) string {
		switch {
		case g.Same(from, to):
			return " "
		case from == nil:
			return "A"
		case to == nil:
			return "D"
		}
		return "M"
	}
	for _, path := range world.Paths(head, index) {
		if letters := letter(head[path], index[path]) + letter(index[path], files[path]); letters != "  " {
			lines = append(lines, letters+" "+path)
		}
	}
	for _, path := range g.untracked(true, false) {
		lines = append(lines, "?? "+path)
	}
	return lines
}

func (g gitCall) status() shell.Status {
	o := g.options("")
	if !g.Heard() || !o.Has("--porcelain -s --short") || !onlyHas(o, "--porcelain -s --short") || len(o.Operands) > 0 {
		g.Unsure()
		return success
	}
	return g.print(g.changed(), o)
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
	if !onlyHas(o, "-l --list --merged --no-merged --format --no-color -v --verbose") || cmp.Or(o.Value("--format"), "%(refname:short)") != "%(refname:short)" {
		return g.Unsure()
	}
	matches, base := shell.Matcher(cmp.Or(o.Operand(0), "*")), g.t.Resolve(cmp.Or(o.Value("--merged --no-merged"), "HEAD"))
	for _, name := range g.t.Named(world.Heads) {
		ref := world.Heads + name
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
