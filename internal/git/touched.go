package git

import (
	"context"
	"slices"
	"strings"
)

// Span returns the commit at which head left base, and head's own. An empty head is the work tree, and stays empty.
func (c Checkout) Span(ctx context.Context, base, head string) (from, to string, err error) {
	if head == "" {
		from, err = c.Base(ctx, base)
		return from, "", err
	}
	ends := []string{base, head}
	for i, ref := range ends {
		commit, err := c.run(ctx, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
		if err != nil {
			return "", "", c.explainMissing(ref, err)
		}
		ends[i] = strings.TrimSpace(commit)
	}
	if fork, err := c.run(ctx, "merge-base", ends[0], ends[1]); err == nil {
		ends[0] = strings.TrimSpace(fork)
	}
	return ends[0], ends[1], nil
}

// Touched lists the paths that differ between two commits, sorted, with both sides of a rename.
// An empty to is the work tree, untracked files included.
func (c Checkout) Touched(ctx context.Context, from, to string) ([]string, error) {
	diff := []string{"diff", "--name-only", "-z", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules=dirty", from}
	if to != "" {
		return c.records(ctx, append(diff, to, "--")...)
	}
	paths, err := c.records(ctx, slices.Concat(c.filtersOff(ctx), diff, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	untracked, err := c.records(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return slices.Compact(slices.Sorted(slices.Values(append(paths, untracked...)))), err
}

// WorkPaths lists the files of the work tree that are tracked, or untracked and not ignored.
func (c Checkout) WorkPaths(ctx context.Context) ([]string, error) {
	return c.records(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
}

// filtersOff gives the options that stop git from running a repository's filters when it reads the work tree.
func (c Checkout) filtersOff(ctx context.Context) (options []string) {
	keys, _ := c.records(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	for _, key := range keys {
		if strings.Contains(key, "=") {
			// -c would split this key, so it takes the value of a variable that command leaves empty.
			// Git 2.30 lacks the option and fails, which runs no filter either.
			options = append(options, "--config-env="+key+"=GIT_ALLOW_PROTOCOL")
		} else {
			options = append(options, "-c", key+"=")
		}
	}
	return options
}
