package recognise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// pusher is one git push. It knows the remote by its tracking refs alone.
type pusher struct {
	gitCall
	remote string
	forced bool
}

func (g gitCall) push() shell.Status {
	o := g.options("-o --push-option --repo --receive-pack")
	if o.Has("-n --dry-run") {
		return g.Unsure()
	}
	branch, settings := strings.TrimPrefix(g.t.Branch(), world.Heads), g.t.Settings()
	p := pusher{g, o.Operand(0), o.Has("-f --force --force-with-lease --mirror")}
	p.remote = cmp.Or(p.remote, settings.Get("branch."+branch+".pushremote"), settings.Get("remote.pushdefault"), settings.Get("branch."+branch+".remote"), "origin")
	g.Step.Safer = "`git fetch`, rebase onto the remote branch and push without force"
	if len(g.t.Named(world.OnRemote+p.remote+"/")) == 0 && g.destroys("push") {
		g.Blind("may drop commits from " + shown(p.remote) + ", of which no tracking ref is here")
		return maybe
	}
	status := success
	for _, spec := range p.refspecs(o, branch) {
		if !p.update(spec) {
			status = failure
		}
	}
	if status == failure {
		return failure
	}
	g.Out.Print(unknown)
	return maybe // The remote may refuse.
}

func (p pusher) refspecs(o shell.Options, branch string) (specs []string) {
	specs = slices.Clone(o.From(1))
	if o.Has("-d --delete") {
		for i := range specs {
			specs[i] = ":" + specs[i]
		}
		return specs
	}
	everything := o.Has("--all --mirror --branches") || slices.ContainsFunc(specs, func(spec string) bool { return strings.Contains(spec, world.Heads+"*") })
	matching := len(specs) == 0 && p.t.Settings().Get("push.default") == "matching"
	if everything || matching {
		p.forced = p.forced || len(specs) > 0 && specs[0][0] == '+'
		return p.wholesale(matching && !everything, o.Has("--mirror --prune"))
	}
	if len(specs) > 0 || o.Has("--tags") {
		return specs
	}
	if merge := p.t.Settings().Get("branch." + branch + ".merge"); merge != "" && shell.OneOf(p.t.Settings().Get("push.default"), "upstream tracking") {
		return []string{"HEAD:" + merge}
	}
	return []string{"HEAD"}
}

func (p pusher) wholesale(onlyShared, prunes bool) (specs []string) {
	there := p.t.Named(world.OnRemote + p.remote + "/")
	for _, name := range p.t.Named(world.Heads) {
		if !onlyShared || slices.Contains(there, name) {
			specs = append(specs, map[bool]string{true: "+"}[p.forced]+world.Heads+name)
		}
	}
	for _, name := range there {
		if prunes && p.t.Refs()[world.Heads+name] == "" {
			specs = append(specs, ":"+world.Heads+name)
		}
	}
	return specs
}

func (p pusher) update(spec string) bool {
	spec, forced := strings.CutPrefix(spec, "+")
	from, to, _ := strings.Cut(spec, ":")
	if forced = forced || p.forced || from == ""; !world.Known(spec) {
		if forced {
			p.Blind("rewrites a branch of " + p.remote + " that cannot be known beforehand")
		}
		return true
	}
	if to = cmp.Or(to, from); to == "HEAD" || to == "@" {
		to = p.t.Branch()
	}
	commit := p.t.Resolve(from)
	if from != "" && commit == "" || to == "" {
		return false
	}
	if tag, ok := strings.CutPrefix(cmp.Or(p.t.FullName(to), to), world.Tags); ok {
		if forced {
			p.t.Drops = append(p.t.Drops, world.Drop{Ref: world.OnRemote + p.remote + "/" + world.Tags + tag, Deleted: from == "", Step: p.Step})
		}
		return true
	}
	name := p.remote + "/" + strings.TrimPrefix(to, world.Heads)
	old := p.t.Refs()[world.OnRemote+name]
	if old == "" && from == "" {
		p.Blind("deletes " + name + ", of which no tracking ref is here")
	}
	if !forced && !p.t.Contains(commit, old) {
		return false
	}
	p.t.Force(world.OnRemote+name, commit)
	p.t.Force(world.Tracking+name, commit)
	return true
}
