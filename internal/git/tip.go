package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/text"
)

// Tip is the commit at the end of a branch.
type Tip struct {
	Commit      string
	CommittedAt time.Time
	// HeardAt is when the clone last had word of the branch.
	HeardAt time.Time
	// Local says that the remote is not known to have the commit.
	Local bool
}

// DefaultTip finds the default branch as the remote was last seen to have it, so that no unpushed commit counts.
// A checkout that has never fetched one has its own main or master, which is Local. So is any branch of a clone of a folder.
// If its commit is that of the known tip, whose date is then taken, no process is started.
func (c Checkout) DefaultTip(ctx context.Context, known Tip) (Tip, error) {
	tracking, isHosted := c.trackingRefs()
	for _, ref := range append(tracking, "refs/heads/main", "refs/heads/master") {
		commit, isCertain := c.readRef(ref)
		if isCertain && commit == "" {
			continue
		}
		tip, err := c.dated(known, ref), error(nil)
		if !isCertain || commit != known.Commit {
			tip, err = c.Tip(ctx, ref)
		}
		if err == nil || ctx.Err() != nil {
			tip.Local = !isHosted || !slices.Contains(tracking, ref)
			return tip, err
		}
	}
	return Tip{}, errors.New("its default branch is not known: run `git remote set-head origin --auto` there")
}

// DefaultEntries lists the files of the remote's default branch as it was last fetched, or without one those of HEAD.
func (c Checkout) DefaultEntries(ctx context.Context) ([]Entry, error) {
	tracking, _ := c.trackingRefs()
	for _, ref := range tracking {
		if commit, isCertain := c.readRef(ref); isCertain && commit == "" {
			continue
		}
		if entries, err := c.Entries(ctx, ref); err == nil {
			return entries, nil
		}
	}
	return c.Entries(ctx, "HEAD")
}

// readRef gives a ref's commit from git's own files, or none for a ref that is absent. It is not certain where refs are in a reftable.
func (c Checkout) readRef(ref string) (commit string, isCertain bool) {
	if _, err := os.Stat(filepath.Join(c.CommonDir, "reftable")); err == nil {
		return "", false
	}
	commit = readSmall(c.CommonDir, ref)
	if target, isSymbolic := strings.CutPrefix(commit, "ref: "); isSymbolic {
		ref, commit = target, readSmall(c.CommonDir, target)
	}
	if commit != "" {
		return commit, !strings.HasPrefix(commit, "ref: ")
	}
	packed, err := text.Read(os.DirFS(c.CommonDir), "packed-refs")
	before, _, found := strings.Cut(packed, " "+ref+"\n")
	if !found {
		return "", err == nil || errors.Is(err, fs.ErrNotExist)
	}
	return before[strings.LastIndexByte(before, '\n')+1:], true
}

// dated fills in when the clone last fetched the ref.
func (c Checkout) dated(tip Tip, ref string) Tip {
	tip.HeardAt = c.HeardAt(ref)
	if tip.HeardAt.IsZero() {
		tip.HeardAt = tip.CommittedAt
	}
	return tip
}

// trackingRefs lists the refs that may track the default branch of the remote that identifies the checkout, best first.
func (c Checkout) trackingRefs() (refs []string, isHosted bool) {
	remote := c.mainRemote()
	_, _, isHosted = SplitRemote(remote.url)
	for _, branch := range []string{"HEAD", "main", "master"} {
		refs = append(refs, "refs/remotes/"+remote.name+"/"+branch)
	}
	return refs, isHosted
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
	return c.dated(tip, ref), err
}

// Precedes reports whether this clone shows one commit to be an ancestor of another.
func (c Checkout) Precedes(ctx context.Context, earlier, later string) bool {
	if _, err := c.run(ctx, "merge-base", "--is-ancestor", "--end-of-options", earlier, later); err == nil {
		return true
	}
	// A shallow clone lacks a commit's parents, but the commit still names them.
	commit, _ := c.run(ctx, "cat-file", "--end-of-options", "commit", later)
	header, _, _ := strings.Cut(commit, "\n\n")
	return strings.Contains(header, "\nparent "+earlier+"\n")
}
