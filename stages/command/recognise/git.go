package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// gitCall is a subcommand, in the checkout that it acts on.
type gitCall struct {
	call
	t *world.Worktree
}

func (c call) git() shell.Status {
	o := shell.Leading(c.Args, "-C -c --git-dir --work-tree --namespace")
	for _, dir := range o.Values("-C") {
		c = c.in(dir)
	}
	c = c.in(cmp.Or(o.Value("--work-tree"), c.Getenv("GIT_WORK_TREE"))).with(o.From(1))
	verb, g := o.Operand(0), gitCall{c, c.WorktreeAt(c.Dir)}
	hidden := g.isHidden(o)
	switch destroys := g.destroys(verb); {
	case verb == "" || c.has("--help") || slices.Equal(c.Args, []string{"-h"}):
		return c.Unsure()
	case verb == "init" || verb == "clone":
		return g.create(verb)
	case hidden && destroys && c.Away != "":
		c.External("discards work "+c.Away+", where it cannot be measured", "run `git status` there first")
		return c.Unsure()
	case hidden && destroys:
		c.Blind("discards work in a repository that cannot be known beforehand")
		return c.Unsure()
	case hidden || g.t == nil:
		return c.Unsure()
	case verb == "rev-parse" && slices.Equal(c.Args, []string{"--show-toplevel"}):
		c.Out.Lines(g.t.Dir)
		return success
	case destroys || c.Answers == nil && !isGitCommand(verb):
		c.Means()
	case g.mayDestroy(verb, o):
		c.Destroys("")
	}
	c.WantedGit = true
	if c.Answers == nil {
		return c.Unfollowed()
	}
	for _, setting := range o.Values("-c") {
		key, value, _ := strings.Cut(setting, "=")
		defer g.t.Configure(key, value)()
	}
	if g.abandons(verb) {
		return g.abandon(verb)
	}
	if g.writesFile(verb) {
		return g.followIntoFile(verb)
	}
	return g.follow(verb)
}

// isHidden reports whether git would act on some other repository than the checkout that it is started in.
func (g gitCall) isHidden(global shell.Options) bool {
	if !world.Known(g.Dir) || git.IsGitFolder(g.Dir) {
		return true
	}
	gitDir := cmp.Or(global.Value("--git-dir"), g.Getenv("GIT_DIR"))
	return gitDir != "" && (g.t == nil || filepath.Base(gitDir) != ".git" || !global.Has("--work-tree") && gitDir != ".git")
}

func (g gitCall) follow(verb string) shell.Status {
	if follow := map[string]func(gitCall) shell.Status{
		"add": gitCall.add, "commit": gitCall.commit, "rm": gitCall.rm, "mv": gitCall.mv, "clean": gitCall.clean, "stash": gitCall.stash,
		"reset": gitCall.reset, "checkout": gitCall.checkout, "switch": gitCall.switchTo, "restore": gitCall.restore,
		"read-tree": gitCall.readTree, "checkout-index": gitCall.checkoutIndex, "merge": gitCall.merge, "cherry-pick": gitCall.cherryPick,
		"branch": gitCall.branch, "tag": gitCall.tag, "update-ref": gitCall.updateRef, "reflog": gitCall.reflog,
		"push": gitCall.push, "fetch": gitCall.fetch, "worktree": gitCall.worktree, "submodule": gitCall.submodule,
		"filter-branch": gitCall.rewrite, "filter-repo": gitCall.rewrite, "apply": gitCall.apply,
		"rebase": gitCall.rebase, "pull": gitCall.pull, "config": gitCall.config, "archive": gitCall.archive, "grep": gitCall.grep, "show": gitCall.show,
		"ls-files": gitCall.lsFiles, "diff": gitCall.diff, "status": gitCall.status, "rev-parse": gitCall.revParse, "for-each-ref": gitCall.forEachRef,
	}[verb]; follow != nil {
		return follow(g)
	}
	if !isGitCommand(verb) {
		return g.alias(verb)
	}
	if shell.OneOf(verb, "am revert") {
		return g.Unfollowed()
	}
	return g.Unsure()
}

func (g gitCall) alias(verb string) shell.Status {
	definition := g.t.Settings().Get("alias." + verb)
	if definition == "" {
		return g.Unfollowed()
	}
	params := append([]string{"git"}, g.Args...)
	if script, ok := strings.CutPrefix(definition, "!"); ok {
		return g.At(g.t.Dir).FromFile().Script(script+` "$@"`, params...)
	}
	return g.FromFile().Script("set -f; git "+definition+` "$@"`, params...)
}

func (g gitCall) create(verb string) shell.Status {
	o := g.options("-b -o -c --branch --depth --origin --initial-branch --template --filter --reference")
	if verb == "init" {
		g.Init(g.Path(cmp.Or(o.Operand(0), ".")))
		return success
	}
	dir := g.Path(cmp.Or(o.Operand(1), strings.TrimSuffix(filepath.Base(o.Operand(0)), ".git")))
	if len(g.Follow(dir).Children()) > 0 {
		return failure
	}
	g.Init(dir)
	return g.Unfollowed()
}

func (g gitCall) rewrite() shell.Status {
	if !g.has("--dry-run --analyze") {
		g.Blind("rewrites the whole history")
	}
	return g.Unfollowed()
}

func (g gitCall) config() shell.Status {
	if o := g.options("-f --file"); len(o.Operands) == 2 && onlyHas(o, "--local --global --add --replace-all") {
		g.t.Configure(o.Operands[0], o.Operands[1])
		return success
	}
	return g.Unsure()
}
