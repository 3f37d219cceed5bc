package index

import (
	"cmp"
	"context"
	"errors"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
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
	stored := r.stored[remote.Key]
	if checkout, ok := checkoutOf(stored); ok {
		return r.compareCheckout(ctx, remote, stored, checkout)
	}
	head := share.Head{
		Identity: remote.Key, Name: remote.Name, ReadAt: r.Now, Live: true, Listing: share.WiderListing(remote.listing, stored.Head.Listing), Recipe: r.recipe(),
	}
	known, err := r.Store.Inputs(ctx, stored.ID)
	if err != nil {
		return repositoryOutcome{}, err
	}
	earlier := stored
	if r.hasNewPOMs(known) {
		earlier.Head.Commit = "" // It is read again, though it has not moved.
	}
	status, snapshot, err := r.read(ctx, remote.URL, &head, earlier)
	repo := store.Shared(head, "")
	outcome := outcomeOf(repo, status)
	outcome.notePOMs(known, snapshot.Files)
	switch {
	case errors.Is(err, share.ErrNoCommits):
		return outcomeOf(repo, "skipped: "+err.Error()), r.noteEmpty(ctx, repo, stored)
	case err != nil:
		return failureOf(repo, "could not be fetched, so its indexed data was not updated", err), cmp.Or(ctx.Err(), r.noteUnfetched(ctx, stored))
	case r.DryRun:
		return outcomeOf(repo, status), nil
	case status == unchanged:
		return outcome, r.Store.Put(ctx, repo)
	default:
		return outcome, r.replace(ctx, repo, snapshot)
	}
}

// noteEmpty ends the record that a repository was never read: it has nothing to read.
func (r *forgeRun) noteEmpty(ctx context.Context, repo, stored store.Repository) error {
	if stored.ID != 0 {
		return r.noteUnfetched(ctx, stored)
	}
	repo.Head.Commit = ""
	return r.depart(ctx, repo, r.Now)
}

// noteUnfetched marks the rows of a repository that could not be fetched again.
func (r *forgeRun) noteUnfetched(ctx context.Context, stored store.Repository) error {
	if r.DryRun || !stored.Head.HasFacts() || stored.Head.IsUnpushed() || stored.Head.Lapse.Cause == share.Unfetched {
		return nil
	}
	stored.Head.Lapse, stored.Team = share.Lapse{Cause: share.Unfetched, Since: r.Now}, ""
	return r.Store.Put(ctx, stored)
}

// compareCheckout leaves a checkout's rows in place, and records what a later commit on the forge has that they lack.
func (r *forgeRun) compareCheckout(ctx context.Context, remote listedRemote, stored store.Repository, checkout git.Checkout) (repositoryOutcome, error) {
	outcome := outcomeOf(stored, keptCheckout)
	if r.DryRun {
		return outcome, nil
	}
	var head share.Head
	var snapshot share.Snapshot
	var err error
	head.Commit, err = r.Git.Head(ctx, remote.URL)
	if err == nil && !checkout.Precedes(ctx, head.Commit, "HEAD") {
		_, snapshot, err = r.read(ctx, remote.URL, &head, stored)
	}
	if errors.Is(err, share.ErrNoCommits) {
		return outcome, nil
	}
	if err != nil {
		return failureOf(stored, "could not be fetched, so your checkout may be behind", err), ctx.Err()
	}
	return outcome, r.noteNewer(ctx, stored, checkout, head, func() ([]dep.File, error) { return snapshot.Files, nil })
}

// read fills in the head's commit, and clones only if that has moved.
func (r *forgeRun) read(ctx context.Context, url string, head *share.Head, stored store.Repository) (status string, snapshot share.Snapshot, err error) {
	if !r.Force && stored.Head.Commit != "" && stored.Head.Recipe == head.Recipe {
		head.Commit, err = r.Git.Head(ctx, url)
		head.CommittedAt = stored.Head.CommittedAt
		if err != nil || head.Commit == stored.Head.Commit {
			return unchanged, snapshot, err
		}
	}
	status = addedOrUpdated(stored.ID != 0)
	if r.DryRun {
		return "would be " + status, snapshot, nil
	}
	clone, err := r.Git.Clone(ctx, url)
	if err != nil {
		return "", snapshot, err
	}
	head.Commit, head.CommittedAt = clone.Tip().Commit, clone.Tip().CommittedAt
	_, hasCheckout := checkoutOf(stored)
	snapshot, err = r.readClone(clone, !hasCheckout)
	return status, snapshot, cmp.Or(clone.Close(), err)
}
