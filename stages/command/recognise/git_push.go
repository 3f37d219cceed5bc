package recognise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// pusher is one git push. It knows the remote by its tracking refs alone.
type pusher struct {
	gitCall
	remote string
	forced bool
	flags  shell.Options
}

func (g gitCall) push() shell.Status {
	o := g.options("-o --push-option --repo --receive-pack")
	if o.Has("-n --dry-run") {
		return g.Unsure()
	}
	branch, settings := strings.TrimPrefix(g.t.Branch(), world.Heads), g.t.Settings()
	p := pusher{g, o.Operand(0), o.Has("-f --force --force-with-lease --mirror"), o}
	p.remote = cmp.Or(p.remote, settings.Get("branch."+branch+".pushremote"), settings.Get("remote.pushdefault"), settings.Get("branch."+branch+".remote"), "origin")
	for key, values := range settings {
		if name, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(name, ".url") && slices.Contains(values, o.Operand(0)) {
			p.remote = strings.TrimSuffix(name, ".url")
		}
	}
	g.Step.Safer = "`git fetch`, rebase onto the remote branch and push without force"
	if o.Has("-d --delete --prune") || slices.ContainsFunc(o.From(1), func(spec string) bool { return strings.HasPrefix(spec, ":") }) {
		g.Step.Safer = "`git branch backup " + shown(p.remote) + "/BRANCH` keeps the commits here"
	}
	if len(g.t.Named(world.OnRemote+p.remote+"/")) == 0 && g.destroys("push") {
		g.Blind("may drop commits from " + shown(p.remote) + ", and there is no tracking ref to compare with: run `git fetch` first")
		return maybe
	}
	status := success
	for _, spec := range p.refspecs(branch) {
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

// refspecs also notes when settings or a wildcard force them all.
func (p *pusher) refspecs(branch string) (specs []string) {
	o, settings := p.flags, p.t.Settings()
	specs = slices.Clone(o.From(1))
	if len(specs) == 0 && !o.Has("--tags") {
		specs = slices.Clone(settings["remote."+p.remote+".push"])
	}
	mirrors := o.Has("--mirror") || settings.Is("remote."+p.remote+".mirror", false)
	if o.Has("-d --delete") {
		for i := range specs {
			specs[i] = ":" + specs[i]
		}
		return specs
	}
	everything := mirrors || o.Has("--all --branches") || slices.ContainsFunc(specs, func(spec string) bool { return strings.Contains(spec, world.Heads+"*") })
	matching := len(specs) == 0 && settings.Get("push.default") == "matching"
	if everything || matching {
		p.forced = p.forced || mirrors || len(specs) > 0 && strings.HasPrefix(specs[0], "+")
		return p.wholesale(matching && !everything, mirrors || o.Has("--prune"))
	}
	if len(specs) > 0 || o.Has("--tags") {
		return specs
	}
	if merge := settings.Get("branch." + branch + ".merge"); merge != "" && shell.OneOf(settings.Get("push.default"), "upstream tracking") {
		return []string{"HEAD:" + merge}
	}
	return []string{"HEAD"}
}

func (p pusher) wholesale(onlyShared, prunes bool) (specs []string) {
	there := p.t.Named(world.OnRemote + p.remote + "/")
	for _, name := range p.t.Named(world.Heads) {
		if !onlyShared || slices.Contains(there, name) {
			specs = append(specs, world.Heads+name)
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
	forced = forced || p.forced || from == ""
	if !world.Known(spec) {
		if forced {
			p.Blind("rewrites a branch of " + p.remote + " that cannot be known beforehand")
		}
		return true
	}
	to = cmp.Or(to, from)
	if to == "HEAD" || to == "@" {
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
		p.Blind("deletes " + name + ", and there is no tracking ref to compare with: run `git fetch` first")
	}
	if (!forced || from != "" && p.leaseFails(from, old)) && !p.t.Contains(commit, old) {
		return false
	}
	p.t.Force(world.OnRemote+name, commit)
	p.t.Force(world.Tracking+name, commit)
	return true
}

// leaseFails reports whether git itself would refuse to replace what the remote has.
func (p pusher) leaseFails(from, old string) bool {
	if !p.flags.Has("--force-with-lease") || p.flags.Has("-f --force") || strings.Contains(p.Step.Text, "+") {
		return false
	}
	if name, expected, ok := strings.Cut(p.flags.Value("--force-with-lease"), ":"); ok {
		return name == from && p.t.Resolve(expected) != "" && p.t.Resolve(expected) != old
	}
	branch := cmp.Or(p.t.FullName(from), p.t.Branch())
	isReal := slices.ContainsFunc(p.t.RealRefs(), func(ref git.Ref) bool { return ref.Name == branch })
	return p.flags.Has("--force-if-includes") && isReal && !p.t.HasMade() && len(p.t.Only(old, p.t.Past(branch)...)) > 0
}
