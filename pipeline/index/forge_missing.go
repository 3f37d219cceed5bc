package index

import (
	"context"
	"time"

	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
)

// findMissing deals with the repositories that were once taken from a listing, and that it no longer gives.
// A forge answers alike for a deleted repository and for one that the token may not see, so none is removed at once.
func (r *forgeRun) findMissing(ctx context.Context, listing groupListing) error {
	skipped, wanted := map[string]bool{}, map[string]bool{}
	for _, remote := range listing.Remotes {
		skipped[remote.Key] = r.skips(remote)
	}
	for _, remote := range r.wanted {
		wanted[remote.Key] = true
	}
	for _, repo := range r.stored {
		if !listing.Covers(repo.Head.Listing) || wanted[repo.Identity] {
			continue
		}
		status, err := r.settleMissing(ctx, listing.group, repo, skipped[repo.Identity])
		if err != nil {
			return err
		}
		if r.DryRun {
			status = "would be " + status
		}
		r.log.add(outcomeOf(repo, status))
	}
	return nil
}

// settleMissing removes a repository that has been missing for long enough, or that is now indexed under a new name.
func (r *forgeRun) settleMissing(ctx context.Context, group Group, repo store.Repository, isSkipped bool) (status string, err error) {
	if repo.Head.Lapse.Cause != share.Missing {
		// The row no longer says what its team's does, so it is this machine's to push.
		repo.Head.Lapse, repo.Team = share.Lapse{Cause: share.Missing, Since: r.Now}, ""
	}
	since := repo.Head.Lapse.Since
	mayExpire := true
	if !isSkipped {
		found, findErr := group.Find(ctx, repo.Name)
		if findErr != nil {
			r.log.gap(repo.Label, "could not be looked up by name: "+findErr.Error(), false)
		} else if found.Key == repo.Identity {
			r.log.gap(repo.Label, "is not in the listing, though the forge still has it", false)
		}
		mayExpire = findErr == nil && found.Key != repo.Identity
		renamed, err := r.Store.RepositoriesAt(ctx, found.Key, "")
		if err != nil {
			return "", err
		}
		if mayExpire && len(renamed) > 0 {
			return "removed: renamed to " + found.Name, r.depart(ctx, repo, r.Now)
		}
	}
	status = "missing since " + dayOf(since)
	if mayExpire && r.Now.Sub(since) >= share.KeepMissing {
		return "removed: " + status, r.depart(ctx, repo, since)
	}
	if r.DryRun {
		return status, nil
	}
	return status, r.put(ctx, repo)
}

func (r *forgeRun) depart(ctx context.Context, repo store.Repository, at time.Time) error {
	if r.DryRun {
		return nil
	}
	return r.Store.Depart(ctx, repo, at)
}
