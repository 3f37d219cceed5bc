package world

import (
	"cmp"
	"context"
	"strconv"
	"strings"
)

// Resolve is the commit that a revision names by now; empty for none.
func (t *Worktree) Resolve(revision string) string {
	if revision == "" || !Known(revision) {
		return ""
	}
	name, steps := revision, ""
	if i := strings.IndexAny(revision, "~^"); i >= 0 {
		name, steps = revision[:i], revision[i:]
	}
	commit := t.named(name)
	for steps != "" && commit != "" && !t.IsReal(commit) {
		commit, steps = t.stepBack(commit, steps)
	}
	if steps == "" || commit == "" {
		return commit
	}
	return t.askRevision(commit + steps)
}

func (t *Worktree) named(name string) string {
	branch, selector, _ := strings.Cut(name, "@{")
	switch n, isStash := StashNumber(name); {
	case name == "HEAD" || name == "@":
		return t.Tip()
	case isStash && strings.HasPrefix(name, "stash"):
		if n < len(t.Stashes()) {
			return t.stashes[n].ID
		}
		return ""
	case selector == "u}" || selector == "upstream}":
		return t.Refs()[t.Upstream(cmp.Or(branch, t.Branch()))]
	case t.FullName(name) != "":
		return t.refs[t.FullName(name)]
	default:
		return t.askRevision(name)
	}
}

// stepBack takes one "~" or "^" from a commit that the line has made.
func (t *Worktree) stepBack(commit, steps string) (parent, rest string) {
	rest = strings.TrimLeft(steps[1:], "0123456789")
	n, _ := strconv.Atoi(cmp.Or(steps[1:len(steps)-len(rest)], "1"))
	if steps[0] == '~' && n > 1 {
		n, rest = 1, "~"+strconv.Itoa(n-1)+rest
	}
	switch parents := t.Parents(commit); {
	case strings.HasPrefix(rest, "{"):
		return commit, ""
	case n == 0:
		return commit, rest
	case n > len(parents):
		return "", ""
	default:
		return parents[n-1], rest
	}
}

// FullName is the ref that a short name stands for; empty for none.
func (r *Repo) FullName(name string) string {
	for _, prefix := range []string{"", "refs/", Tags, Heads, Tracking} {
		if r.Refs()[prefix+name] != "" {
			return prefix + name
		}
	}
	return ""
}

// Upstream is the tracking ref of a branch; empty for none.
func (r *Repo) Upstream(branch string) string {
	key := "branch." + strings.TrimPrefix(branch, Heads)
	remote, merge := r.Settings().Get(key+".remote"), r.Settings().Get(key+".merge")
	if remote == "" || remote == "." {
		return merge
	}
	return Tracking + remote + "/" + strings.TrimPrefix(merge, Heads)
}

// StashNumber reads "stash", "stash@{2}" or "2".
func StashNumber(name string) (int, bool) {
	digits := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "stash"), "@{"), "}")
	n, err := strconv.Atoi(cmp.Or(digits, "0"))
	return n, err == nil && n >= 0
}

func (t *Worktree) askRevision(revision string) string {
	if t.Own.Dir == "" {
		return ""
	}
	return ask(t.w, t.Own.GitDir+" resolve "+revision, func(ctx context.Context) (string, error) { return t.Own.Resolve(ctx, revision) })
}

// RealTip is the commit that is checked out before the line runs.
func (t *Worktree) RealTip() string { return t.askRevision("HEAD") }
