package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Tip is the commit at the end of a branch.
type Tip struct {
	Commit      string
	CommittedAt time.Time
	// HeardAt is when the clone last had word of the branch.
	HeardAt time.Time
}

// DefaultTip finds the default branch as the remote was last seen to have it, so that no unpushed commit counts.
// A checkout that has never fetched one has its own main or master.
func (c Checkout) DefaultTip(ctx context.Context) (Tip, error) {
	for _, ref := range []string{
		"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master",
	} {
		if tip, err := c.Tip(ctx, ref); err == nil || ctx.Err() != nil {
			return tip, err
		}
	}
	return Tip{}, errors.New("its default branch is not known: run `git remote set-head origin --auto` there")
}

// Tip describes the commit that a ref names.
func (c Checkout) Tip(ctx context.Context, ref string) (tip Tip, err error) {
	out, err := c.run(ctx, "rev-list", "--timestamp", "--max-count=1", ref, "--")
	if err != nil {
		return tip, err
	}
	var seconds int64
	_, err = fmt.Sscan(strings.TrimSpace(out), &seconds, &tip.Commit)
	tip.CommittedAt = time.Unix(seconds, 0)
	tip.HeardAt = slices.MaxFunc([]time.Time{tip.CommittedAt, c.HeardAt(ref)}, time.Time.Compare)
	return tip, err
}

// Precedes reports whether this clone shows one commit to be an ancestor of another.
func (c Checkout) Precedes(ctx context.Context, earlier, later string) bool {
	_, err := c.run(ctx, "merge-base", "--is-ancestor", "--end-of-options", earlier, later)
	return err == nil
}
