package recognise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

const saferForBranch = "push the commits, or keep them with `git branch backup COMMIT`, first"

func (g gitCall) branch() shell.Status {
	o := g.options("--merged --no-merged --contains --format --sort -u --set-upstream-to")
	forced := o.Has("-f --force -D -M -C")
	switch name := o.Operand(0); {
	case o.Has("-d -D --delete"):
		return g.deleteBranches(o, forced)
	case o.Has("-m -M -c -C --move --copy"):
		return g.renameBranch(o, forced)
	case name == "" || o.Has("-l --list -a -r --merged --no-merged --contains"):
		return g.listBranches(o)
	case o.Has("-u --set-upstream-to --unset-upstream --edit-description"):
		return maybe
	case g.t.Refs()[world.Heads+name] != "" && !forced || g.isCheckedOut(world.Heads+name):
		return failure
	}
	return g.point(world.Heads+o.Operand(0), o.Operand(1))
}

func (g gitCall) point(ref, revision string) shell.Status {
	commit, ok := g.target(cmp.Or(revision, "HEAD"))
	if ok {
		g.Step.Safer = saferForBranch
		g.t.Force(ref, commit)
	}
	return shell.StatusOf(ok)
}

func (g gitCall) isCheckedOut(branch string) bool {
	return g.t.Branch() == branch || slices.ContainsFunc(g.t.Worktrees(), func(t *world.Worktree) bool { return t.Branch() == branch && g.Find(t.Dir) != nil })
}

// refsNamed is the ref of a name, or all that an unknown name may stand for.
func (g gitCall) refsNamed(prefix, name string) (refs []string) {
	if world.Known(name) {
		return []string{prefix + name}
	}
	g.Step.Guessed = true
	start, _, _ := strings.Cut(name, unknown)
	for _, rest := range g.t.Named(prefix + start) {
		refs = append(refs, prefix+start+rest)
	}
	return refs
}

func (g gitCall) deleteBranches(o shell.Options, forced bool) shell.Status {
	if o.Has("-r --remotes") {
		return maybe
	}
	g.Step.Safer = "`git branch -d`, which refuses to lose commits, or push the branch first"
	status := success
	for _, name := range o.Operands {
		for _, ref := range g.refsNamed(world.Heads, name) {
			tip := g.t.Refs()[ref]
			if tip == "" || g.isCheckedOut(ref) || !forced && !g.t.Contains(cmp.Or(g.t.Refs()[g.t.Upstream(ref)], g.t.Tip()), tip) {
				status = failure
			} else {
				g.t.Force(ref, "")
			}
		}
	}
	return status
}

func (g gitCall) renameBranch(o shell.Options, forced bool) shell.Status {
	from, to := g.t.Branch(), world.Heads+o.Operand(0)
	if len(o.Operands) > 1 {
		from, to = to, world.Heads+o.Operand(1)
	}
	if from == to {
		return success
	}
	if g.t.Refs()[from] == "" || g.t.Refs()[to] != "" && !forced || g.isCheckedOut(to) {
		return failure
	}
	g.Step.Safer = saferForBranch
	g.t.Force(to, g.t.Refs()[from])
	if o.Has("-m -M --move") {
		delete(g.t.Refs(), from)
		if g.t.Head == from {
			g.t.Head = to
		}
	}
	return success
}

func (g gitCall) tag() shell.Status {
	o := g.options("-m -F -u --message --sort")
	switch name := o.Operand(0); {
	case o.Has("-d --delete"):
		g.Step.Safer = saferForBranch
		for _, name := range o.Operands {
			for _, ref := range g.refsNamed(world.Tags, name) {
				g.t.Force(ref, "")
			}
		}
	case name == "" || o.Has("-l --list"):
		if !onlyHas(o, "-l --list") {
			return g.Unsure()
		}
		matches := shell.Matcher(cmp.Or(name, "*"))
		g.Out.Lines(slices.DeleteFunc(g.t.Named(world.Tags), func(tag string) bool { return !matches(tag) })...)
	case g.t.Refs()[world.Tags+name] != "" && !o.Has("-f --force"):
		return failure
	default:
		return g.point(world.Tags+name, o.Operand(1))
	}
	return success
}

func (g gitCall) updateRef() shell.Status {
	o := g.options("-m")
	ref := o.Operand(0)
	if ref == "HEAD" {
		ref = g.t.Branch()
	}
	switch {
	case o.Has("--stdin") || !world.Known(ref):
		g.Blind("moves refs that cannot be known beforehand")
	case ref == world.Stash:
		g.clearStash()
	case o.Has("-d"):
		g.Step.Safer = saferForBranch
		g.t.Force(ref, "")
	default:
		return g.point(ref, o.Operand(1))
	}
	return success
}

// fetch matters where it forces a local branch.
func (g gitCall) fetch() shell.Status {
	o := g.options("--depth")
	g.Opaque = true
	for _, spec := range o.From(1) {
		from, to, _ := strings.Cut(strings.ReplaceAll(spec, world.Heads, ""), ":")
		if from, plus := strings.CutPrefix(from, "+"); (plus || o.Has("-f --force")) && g.t.Refs()[world.Heads+to] != "" {
			g.point(world.Heads+to, o.Operand(0)+"/"+from)
		}
	}
	return maybe
}
