package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// gitCall is a subcommand, in the checkout that it acts on.
type gitCall struct {
	call
	t *world.Worktree
}

const saferForGit = "`git stash -u` first, which keeps the work"

func (c call) git() shell.Status {
	o := shell.Leading(c.Args, "-C -c --git-dir --work-tree --namespace")
	for _, dir := range o.Values("-C") {
		c = c.in(dir)
	}
	c = c.in(cmp.Or(o.Value("--work-tree"), c.Getenv("GIT_WORK_TREE"))).with(o.From(1))
	verb, g := o.Operand(0), gitCall{c, c.WorktreeAt(c.Dir)}
	gitDir := cmp.Or(o.Value("--git-dir"), c.Getenv("GIT_DIR"))
	hidden := !world.Known(c.Dir) || gitDir != "" && (g.t == nil || filepath.Base(gitDir) != ".git" || !o.Has("--work-tree") && gitDir != ".git")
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
	}
	if c.WantedGit = true; c.Answers == nil {
		return c.Unfollowed()
	}
	return g.follow(verb)
}

func (g gitCall) follow(verb string) shell.Status {
	if follow := map[string]func(gitCall) shell.Status{
		"add": gitCall.add, "commit": gitCall.commit, "rm": gitCall.rm, "mv": gitCall.mv, "clean": gitCall.clean, "stash": gitCall.stash,
		"reset": gitCall.reset, "checkout": gitCall.checkout, "switch": gitCall.switchTo, "restore": gitCall.restore,
		"read-tree": gitCall.readTree, "checkout-index": gitCall.checkoutIndex, "merge": gitCall.merge, "cherry-pick": gitCall.cherryPick,
		"branch": gitCall.branch, "tag": gitCall.tag, "update-ref": gitCall.updateRef, "reflog": gitCall.reflog,
		"push": gitCall.push, "fetch": gitCall.fetch, "worktree": gitCall.worktree, "submodule": gitCall.submodule,
		"filter-branch": gitCall.rewrite, "filter-repo": gitCall.rewrite, "apply": gitCall.apply,
		"ls-files": gitCall.lsFiles, "diff": gitCall.diff, "status": gitCall.status, "rev-parse": gitCall.revParse, "for-each-ref": gitCall.forEachRef,
	}[verb]; follow != nil {
		return follow(g)
	}
	if !isGitCommand(verb) {
		return g.alias(verb)
	}
	if shell.OneOf(verb, "pull rebase am revert") {
		return g.Unfollowed()
	}
	return g.Unsure()
}

func isGitCommand(verb string) bool {
	return shell.OneOf(verb, "add am apply archive bisect blame branch bundle cat-file check-attr check-ignore checkout checkout-index cherry "+
		"cherry-pick clean commit commit-tree config count-objects describe diff diff-files diff-index diff-tree difftool fetch filter-branch filter-repo for-each-ref "+
		"format-patch fsck gc grep hash-object help lfs log ls-files ls-remote ls-tree maintenance merge merge-base merge-tree mergetool mv name-rev notes "+
		"prune pull push range-diff read-tree rebase reflog remote repack rerere reset restore rev-list rev-parse revert rm shortlog show "+
		"show-branch show-ref sparse-checkout stash status submodule subtree switch symbolic-ref tag update-index update-ref var verify-commit "+
		"verify-tag version whatchanged worktree write-tree")
}

// destroys tells, without asking git, whether a subcommand is of a kind that can lose work.
func (g gitCall) destroys(verb string) bool {
	o := g.options("-m -b -B -c -C -e -o -s")
	forced, first := o.Has("-f --force"), o.Operand(0)
	switch verb {
	case "reset":
		return o.Has("--hard --keep --merge")
	case "checkout", "switch":
		namesFile := slices.ContainsFunc(o.Operands, func(name string) bool { return g.Find(g.Path(name)) != nil || strings.ContainsAny(name, "*?:") })
		return forced || o.Has("-B -C --force-create --discard-changes --pathspec-from-file") || g.t != nil && g.t.Branch() == "" ||
			verb == "checkout" && (o.Dashes >= 0 || namesFile || len(o.Operands) > 1)
	case "restore":
		return !o.Has("-S --staged") || o.Has("-W --worktree")
	case "clean":
		return !o.Has("-n --dry-run")
	case "stash":
		return first == "drop" || first == "clear"
	case "branch":
		return forced || o.Has("-D -M -C")
	case "tag":
		return forced || o.Has("-d --delete")
	case "push", "fetch":
		rewrites := slices.ContainsFunc(o.Operands, func(spec string) bool { return strings.HasPrefix(spec, "+") || strings.HasPrefix(spec, ":") })
		if verb == "fetch" {
			return (forced || rewrites) && strings.Contains(strings.Join(o.From(1), ""), ":")
		}
		return (forced || rewrites || o.Has("--force-with-lease -d --delete --mirror --prune")) && !o.Has("-n --dry-run")
	case "worktree":
		return first == "remove" || o.Has("-B")
	case "submodule":
		return forced || first == "foreach"
	case "rm":
		return !o.Has("--cached -n --dry-run")
	case "mv", "checkout-index":
		return forced
	case "reflog":
		return first == "expire" || first == "delete"
	case "apply":
		return o.Has("-R --reverse") && !o.Has("--check --cached") && len(o.Operands) == 0
	}
	return shell.OneOf(verb, "update-ref filter-branch filter-repo") || verb == "read-tree" && o.Has("-u")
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

func (g gitCall) apply() shell.Status {
	if g.destroys("apply") {
		g.Blind("takes back changes that cannot be known beforehand")
	}
	return g.Unfollowed()
}

// pathspec selects paths, which are relative to the top of the checkout.
type pathspec struct{ include, exclude []func(string) bool }

// pathspec takes an unknown word for all paths, if the caller destroys them, and else for none.
func (g gitCall) pathspec(words []string, destroys bool) (spec pathspec) {
	for _, word := range words {
		magic, name := "", word
		if rest, ok := strings.CutPrefix(word, ":("); ok {
			magic, name, _ = strings.Cut(rest, ")")
		} else if rest, ok := strings.CutPrefix(word, ":"); ok {
			name = strings.TrimLeft(rest, "/!^")
			magic = strings.NewReplacer("/", "top", "!", "exclude", "^", "exclude").Replace(rest[:len(rest)-len(name)])
		}
		if !strings.Contains(magic, "top") {
			name = g.fromTop(name)
		}
		matches := pathMatcher(name)
		if !world.Known(word) {
			g.Step.Guessed, matches = true, func(string) bool { return destroys }
		}
		if strings.Contains(magic, "exclude") {
			spec.exclude = append(spec.exclude, matches)
		} else {
			spec.include = append(spec.include, matches)
		}
	}
	return spec
}

func (g gitCall) fromTop(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(g.Follow(g.Dir).Path(), name)
	} else if folder := g.Follow(filepath.Dir(name)); folder != nil {
		name = filepath.Join(folder.Path(), filepath.Base(name))
	}
	relative, _ := filepath.Rel(g.t.Dir, name) // Both are absolute.
	return filepath.ToSlash(relative)
}

func pathMatcher(name string) func(string) bool {
	matches := shell.Matcher(name)
	return func(path string) bool {
		return name == "." || name == "" || path == name || strings.HasPrefix(path, name+"/") || matches(path)
	}
}

func (p pathspec) matches(path string) bool {
	fits := func(matches func(string) bool) bool { return matches(path) }
	return (len(p.include) == 0 || slices.ContainsFunc(p.include, fits)) && !slices.ContainsFunc(p.exclude, fits)
}

// among picks out paths, and says whether every word found one, as git requires.
func (p pathspec) among(paths []string) (chosen []string, all bool) {
	all = !slices.ContainsFunc(p.include, func(matches func(string) bool) bool { return !slices.ContainsFunc(paths, matches) })
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !p.matches(path) }), all
}
