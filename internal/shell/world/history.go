package world

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
)

type madeCommit struct {
	tree    Tree
	parents []string
	step    *Step
}

// Commit makes a commit that exists only in the picture.
func (r *Repo) Commit(tree Tree, parents ...string) string {
	id := "made" + strconv.Itoa(len(r.made))
	r.made[id] = madeCommit{maps.Clone(tree), slices.DeleteFunc(parents, func(parent string) bool { return parent == "" }), r.w.Step}
	return id
}

// Parents lists a commit's parents.
func (r *Repo) Parents(commit string) []string {
	if made, ok := r.made[commit]; ok || commit == "" {
		return made.parents
	}
	return query(r, "parents "+commit, func(ctx context.Context) ([]string, error) { return r.Checkout.Parents(ctx, commit) })
}

// IsReal reports whether a commit exists before the line runs.
func (r *Repo) IsReal(commit string) bool {
	_, made := r.made[commit]
	return commit != "" && !made
}

// Reach follows tips through the commits that the line has made, and gives those and the real ones behind them.
func (r *Repo) Reach(tips ...string) (onDisk, made []string) {
	seen := map[string]bool{"": true}
	for tips = slices.Clone(tips); len(tips) > 0; tips = tips[1:] {
		switch tip := tips[0]; {
		case seen[tip]:
		case r.IsReal(tip):
			onDisk = append(onDisk, tip)
		default:
			made, tips = append(made, tip), append(tips, r.made[tip].parents...)
		}
		seen[tips[0]] = true
	}
	slices.Sort(onDisk)
	return onDisk, made
}

// Only lists the real commits that a tip reaches and the others do not.
func (r *Repo) Only(tip string, others ...string) []git.Commit {
	tips, _ := r.Reach(tip)
	others, _ = r.Reach(others...)
	tips = slices.DeleteFunc(tips, func(tip string) bool { return slices.Contains(others, tip) })
	if len(tips) == 0 {
		return nil
	}
	question := "only " + strings.Join(tips, "") + " " + strings.Join(others, "")
	return query(r, question, func(ctx context.Context) ([]git.Commit, error) { return r.Checkout.Only(ctx, tips, others) })
}

// Contains reports whether a commit is in the history of a tip.
func (r *Repo) Contains(tip, commit string) bool {
	if _, made := r.Reach(tip); !r.IsReal(commit) {
		return commit == "" || slices.Contains(made, commit)
	}
	return len(r.Only(commit, tip)) == 0
}

// Fork is the newest real commit that a tip shares with any of the others; empty for none.
func (r *Repo) Fork(tip string, others ...string) string {
	tips, _ := r.Reach(tip)
	others, _ = r.Reach(others...)
	if len(tips) == 0 || len(others) == 0 {
		return ""
	}
	question := "fork " + tips[0] + " " + strings.Join(others, "")
	return query(r, question, func(ctx context.Context) (string, error) { return r.Checkout.Fork(ctx, tips[0], others...) })
}

// Past lists the commits that a ref has pointed at.
func (r *Repo) Past(ref string) []string {
	return query(r, "past "+ref, func(ctx context.Context) ([]string, error) { return r.Checkout.Past(ctx, ref) })
}

// HasMade reports whether the line has made a commit or a stash.
func (r *Repo) HasMade() bool { return len(r.made) > 0 }
