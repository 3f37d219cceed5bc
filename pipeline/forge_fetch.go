package pipeline

import (
	"cmp"
	"context"
	"errors"

	"github.com/blastradius/blastradius/internal/dep"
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
	held := r.held[remote.Key]
	if _, ok := checkoutOf(held); ok {
		return outcomeOf(held, keptCheckout), nil
	}
	head := share.Head{
		Identity: remote.Key, Name: remote.Name, ReadAt: r.Now, Live: true, Listing: cmp.Or(remote.listing, held.Head.Listing), Recipe: r.recipe(),
	}
	status, files, err := r.read(ctx, remote.URL, &head, held)
	repo := store.Shared(head, "")
	switch {
	case errors.Is(err, share.ErrNoCommits):
		return outcomeOf(repo, "skipped: "+err.Error()), nil
	case err != nil:
		return failureOf(repo, "could not be fetched, so its rows are as before", err), ctx.Err()
	case r.DryRun:
		return outcomeOf(repo, status), nil
	case status == unchanged:
		return outcomeOf(repo, status), r.Store.Put(ctx, repo)
	default:
		return outcomeOf(repo, status), r.replace(ctx, repo, files)
	}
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
		files = loader.Files(clone, paths, nil, nil).Read
	}
	return status, files, clone.Close()
}
