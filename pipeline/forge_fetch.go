package pipeline

import (
	"cmp"
	"context"
	"errors"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Fetcher reaches git remotes. Both calls give share.ErrNoCommits for an empty repository.
type Fetcher interface {
	Head(ctx context.Context, url string) (commit string, err error)
	Clone(ctx context.Context, url string) (share.Clone, error)
}

// fetchesAtOnce hides the network's delay, and stays well under the forges' limits on concurrent requests.
const fetchesAtOnce = 8

// fetch returns an error only for the index's own faults. A remote's failure is its outcome, and its rows stay.
func (r *forgeRun) fetch(ctx context.Context, remote listedRemote) (repositoryOutcome, error) {
	held := r.held[remote.Key]
	if checkout, ok := checkoutOf(held); ok {
		return r.compareCheckout(ctx, remote, held, checkout)
	}
	head := share.Head{
		Identity: remote.Key, Name: remote.Name, ReadAt: r.Now, Live: true, Listing: share.WiderListing(remote.listing, held.Head.Listing), Recipe: r.recipe(),
	}
	status, files, err := r.read(ctx, remote.URL, &head, held)
	repo := store.Shared(head, "")
	switch {
	case errors.Is(err, share.ErrNoCommits):
		return outcomeOf(repo, "skipped: "+err.Error()), r.noteEmpty(ctx, repo, held)
	case err != nil:
		return failureOf(repo, "could not be fetched, so its rows are as before", err), cmp.Or(ctx.Err(), r.noteUnfetched(ctx, held))
	case r.DryRun:
		return outcomeOf(repo, status), nil
	case status == unchanged:
		return outcomeOf(repo, status), r.Store.Put(ctx, repo)
	default:
		return outcomeOf(repo, status), r.replace(ctx, repo, files)
	}
}

// noteEmpty ends the record that a repository was never read: it has nothing to read.
func (r *forgeRun) noteEmpty(ctx context.Context, repo, held store.Repository) error {
	if held.ID != 0 {
		return r.noteUnfetched(ctx, held)
	}
	repo.Head.Commit = ""
	return r.depart(ctx, repo, r.Now)
}

// noteUnfetched marks the rows of a repository that could not be fetched again.
func (r *forgeRun) noteUnfetched(ctx context.Context, held store.Repository) error {
	if r.DryRun || !held.Head.HasFacts() || held.Head.IsUnpushed() || held.Head.Lapse.Cause == share.Unfetched {
		return nil
	}
	held.Head.Lapse, held.Team = share.Lapse{Cause: share.Unfetched, Since: r.Now}, ""
	return r.Store.Put(ctx, held)
}

// compareCheckout leaves a checkout's rows in place, and records what a later commit on the forge has that they lack.
func (r *forgeRun) compareCheckout(ctx context.Context, remote listedRemote, held store.Repository, checkout git.Checkout) (repositoryOutcome, error) {
	outcome := outcomeOf(held, keptCheckout)
	if r.DryRun {
		return outcome, nil
	}
	var head share.Head
	var files []dep.File
	var err error
	head.Commit, err = r.Git.Head(ctx, remote.URL)
	if err == nil && !checkout.Precedes(ctx, head.Commit, "HEAD") {
		_, files, err = r.read(ctx, remote.URL, &head, held)
	}
	if errors.Is(err, share.ErrNoCommits) {
		return outcome, nil
	}
	if err != nil {
		return failureOf(held, "could not be fetched, so your checkout may be behind", err), ctx.Err()
	}
	return outcome, r.noteNewer(ctx, held, checkout, head, func() ([]dep.File, error) { return files, nil })
}

// read fills in the head's commit, and clones only if that has moved.
func (r *forgeRun) read(ctx context.Context, url string, head *share.Head, held store.Repository) (status string, files []dep.File, err error) {
	if !r.Force && held.Head.Commit != "" && held.Head.Recipe == head.Recipe {
		head.Commit, err = r.Git.Head(ctx, url)
		if head.CommittedAt = held.Head.CommittedAt; err != nil || head.Commit == held.Head.Commit {
			return unchanged, nil, err
		}
	}
	if status = addedOrUpdated(held.ID != 0); r.DryRun {
		return "would be " + status, nil, nil
	}
	clone, err := r.Git.Clone(ctx, url)
	if err != nil {
		return "", nil, err
	}
	head.Commit, head.CommittedAt = clone.Tip().Commit, clone.Tip().CommittedAt
	loader := r.loader()
	if paths := loader.Select(clone.Paths()); clone.Download(paths) == nil {
		files = loader.Files(clone, paths, load.Submodules(clone.Submodules()), nil).Read
	}
	return status, files, clone.Close()
}
