package recognise

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
)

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
	valued := "-b -B -c -C -e -o -s"
	if !shell.OneOf(verb, "checkout switch restore") {
		valued += " -m"
	}
	o := g.options(valued)
	forced, first := o.Has("-f --force"), o.Operand(0)
	switch verb {
	case "reset":
		return o.Has("--hard --keep --merge")
	case "checkout", "switch":
		namesFile := slices.ContainsFunc(o.Operands, func(name string) bool { return g.Find(g.Path(name)) != nil || strings.ContainsAny(name, "*?:") })
		return forced || o.Has("--ours --theirs -B -C -p --patch --force-create --discard-changes --pathspec-from-file") || g.t != nil && g.t.Branch() == "" ||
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
	case "rebase", "merge", "cherry-pick", "revert", "am":
		return o.Has("--onto --abort --skip")
	case "reflog":
		return first == "expire" || first == "delete"
	case "apply":
		return o.Has("-R --reverse") && !o.Has("--check --cached") && len(o.Operands) == 0
	}
	return shell.OneOf(verb, "update-ref filter-branch filter-repo") || verb == "read-tree" && o.Has("-u")
}

// mayDestroy holds for a subcommand that is not meant to destroy, but can: settings may force a push, and output replaces a file.
func (g gitCall) mayDestroy(verb string, global shell.Options) bool {
	switch verb {
	case "push":
		return global.Has("-c") || g.t.Own.MayForcePushes()
	case "config":
		return len(g.Args) > 1 && strings.HasPrefix(g.Args[0], "remote.")
	}
	return g.writesFile(verb)
}
