package recognise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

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
	o := g.options("--output")
	revision, words := g.splitRevision(o)
	if strings.Contains(o.Operand(0), "..") || revision != "" && len(words) > 0 && g.t.Resolve(words[0]) != "" {
		return g.diffCommits(o)
	}
	if !onlyHas(o, "-z --name-only --cached --staged --quiet --exit-code --diff-filter --binary --output") || !g.Heard() && !o.Has("--quiet") {
		return g.Unsure()
	}
	if filter := o.Value("--diff-filter"); filter == "U" && o.Has("--name-only") {
		paths, _ := g.pathspec(words, true).among(world.Paths(g.t.Index()))
		return g.print(slices.DeleteFunc(paths, func(path string) bool { return g.t.Conflict(path) == nil }), o)
	} else if g.t.HasConflicts() {
		return g.Unsure()
	}
	from, to := g.t.Index(), g.files()
	if o.Has("--cached --staged") {
		to = from
	}
	if o.Has("--cached --staged") || revision != "" {
		from = g.t.Tree(g.t.Resolve(cmp.Or(revision, "HEAD")))
	}
	paths, _ := g.pathspec(words, true).among(world.Paths(g.Diff(from, to)))
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return !passesFilter(g.changeLetter(from[path], to[path]), o.Value("--diff-filter"))
	})
	switch {
	case o.Has("--quiet"):
		return g.unlessOpaque(shell.StatusOf(len(paths) == 0))
	case o.Has("--name-only"):
		return g.print(paths, o)
	}
	g.Out.Members = world.Tree{}
	for _, path := range paths {
		g.Out.Members[path] = from[path]
	}
	return g.Unsure()
}

// passesFilter reads --diff-filter, whose capitals select and whose small letters leave out.
func passesFilter(letter, filter string) bool {
	return !strings.Contains(filter, strings.ToLower(letter)) && (filter == strings.ToLower(filter) || strings.Contains(filter, letter))
}

func (g gitCall) changeLetter(from, to *world.Content) string {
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

// changed is the lines of git status --porcelain, with each untracked file listed.
func (g gitCall) changed() (lines []string) {
	head, index, files := g.t.Tree(g.t.Tip()), g.t.Index(), g.files()
	for _, path := range world.Paths(head, index) {
		if letters := g.changeLetter(head[path], index[path]) + g.changeLetter(index[path], files[path]); letters != "  " {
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
	if !g.Heard() || !o.Has("--porcelain -s --short") || !onlyHas(o, "--porcelain -s --short") || len(o.Operands) > 0 || g.t.HasConflicts() {
		g.Unsure()
		return success
	}
	return g.print(g.changed(), o)
}

func (g gitCall) diffCommits(o shell.Options) shell.Status {
	from, to := g.t.Resolve(o.Operand(0)), g.t.Resolve(o.Operand(1))
	if from == "" || to == "" || !o.Has("--name-only") || !onlyHas(o, "--name-only -z") {
		return g.show()
	}
	paths, _ := g.pathspec(o.From(2), true).among(world.Paths(g.t.Changes(from, to)))
	return g.print(paths, o)
}
