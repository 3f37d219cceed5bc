package index

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
)

// Group is an organisation on a forge.
type Group interface {
	Name() string
	// List returns, beside any error, the repositories that it saw until then.
	List(ctx context.Context) (share.Listing, error)
	// Find gives the repository that answers to this name, which may have another one by now; the zero value for none.
	Find(ctx context.Context, name string) (share.Remote, error)
}

// Remotes names repositories to index without a checkout.
type Remotes struct {
	Groups []Group
	URLs   []string
	// Archived and Forks take in those of a group too.
	Archived, Forks bool
	Git             Fetcher
}

func (r Remotes) skips(remote share.Remote) bool {
	return remote.Withdrawn || remote.Archived && !r.Archived || remote.Fork && !r.Forks
}

// forgeRun is one indexing of remotes.
type forgeRun struct {
	Index
	Request
	// stored are the rows as they were before, by identity.
	stored map[string]store.Repository
	wanted []listedRemote
	// complete are the listings that can show a repository to be missing.
	complete []groupListing
	log      outcomeLog
}

type listedRemote struct {
	share.Remote
	listing string
}

type groupListing struct {
	share.Listing
	group Group
}

// indexRemotes keeps each repository as soon as it is read, so a run that is cut off leaves the next one less to do.
func (x Index) indexRemotes(ctx context.Context, request Request) (report.Repositories, error) {
	stored, err := x.byIdentity(ctx)
	if err != nil {
		return report.Repositories{}, err
	}
	run := &forgeRun{Index: x, Request: request, stored: stored}
	for _, group := range request.Groups {
		if err := run.list(ctx, group); err != nil {
			return report.Repositories{}, err
		}
	}
	for _, address := range request.URLs {
		run.want(share.Remote{Identity: git.RemoteIdentity(address), URL: address}, "")
	}
	slices.SortStableFunc(run.wanted, func(a, b listedRemote) int { return cmp.Compare(a.Key, b.Key) })
	run.wanted = slices.CompactFunc(run.wanted, func(a, b listedRemote) bool { return a.Key == b.Key })
	wanted, left := limited(run.wanted, request.Limit)
	if err := run.expect(ctx, len(wanted)); err != nil {
		return report.Repositories{}, err
	}
	x.Work.AtOnce = fetchesAtOnce
	outcomes, err := parallel.Map(ctx, x.Work, wanted, func(r listedRemote) string { return r.Name }, func(r listedRemote) (repositoryOutcome, error) {
		return run.fetch(ctx, r)
	})
	if err != nil {
		return report.Repositories{}, err
	}
	if err := run.resolveRemotesAgain(ctx, wanted, outcomes); err != nil {
		return report.Repositories{}, err
	}
	run.log.add(outcomes...)
	run.log.gaps = append(run.log.gaps, left...)
	for _, listing := range run.complete {
		if err := run.findMissing(ctx, listing); err != nil {
			return report.Repositories{}, err
		}
	}
	return x.describe(ctx, run.log, true)
}

func (r *forgeRun) want(remote share.Remote, listing string) {
	if r.Loader.Exclude.Repository(remote.Key, remote.Name, "") {
		r.Log.Debug("excluded", "repository", remote.Key)
		return
	}
	r.wanted = append(r.wanted, listedRemote{remote, listing})
}

// expect records the listed repositories that have no rows as unread, before any is fetched,
// so that later answers name those that fail or that the run never reaches. It will fetch the first few.
func (r *forgeRun) expect(ctx context.Context, toFetch int) error {
	var unread []store.Repository
	for i, remote := range r.wanted {
		stored, cause := r.stored[remote.Key], share.Unfetched
		if i >= toFetch {
			cause = share.Deferred
		}
		if remote.listing == "" || stored.ID != 0 || stored.Head.Lapse.Cause == share.Unfetched {
			continue
		}
		unread = append(unread, r.absence(remote.Key, remote.Name, remote.listing, cause))
	}
	if r.DryRun {
		return nil
	}
	return r.Store.PutAbsences(ctx, unread...)
}

func (r *forgeRun) absence(identity, name, listing string, cause share.Cause) store.Repository {
	return store.Shared(share.Head{Identity: identity, Name: name, ReadAt: r.Now, Listing: listing, Lapse: share.Lapse{Cause: cause, Since: r.Now}}, "")
}

func (r *forgeRun) list(ctx context.Context, group Group) error {
	listing, err := group.List(ctx)
	if !listing.At.IsZero() && listing.At.Sub(r.Now).Abs() > time.Hour {
		// A wrong clock here must neither outdate the team's rows nor expire a missing repository.
		r.Now = listing.At
	}
	skipped := 0
	for _, remote := range listing.Remotes {
		if !r.skips(remote) {
			r.want(remote, listing.Key)
		} else if !remote.Withdrawn {
			skipped++
		}
	}
	if skipped > 0 {
		r.log.gap(group.Name(), report.Count(skipped, "archived repository or fork was", "archived repositories and forks were")+" left out: --archived and --forks take them in", false)
	}
	if strings.HasSuffix(listing.Key, share.PublicOnly) && err == nil {
		r.log.gap(group.Name(), publicOnlyReason, false)
	}
	switch {
	case err != nil:
		r.log.gap(group.Name(), "could not be listed in full, so nothing was removed: "+err.Error(), true)
	case listing.Doubt != "":
		r.log.gap(group.Name(), listing.Doubt+", so nothing was removed", len(listing.Remotes) == 0)
	default:
		r.complete = append(r.complete, groupListing{listing, group})
	}
	if ctx.Err() != nil || r.DryRun || len(listing.Remotes) == 0 {
		return ctx.Err()
	}
	if err != nil || listing.Doubt != "" {
		return r.Store.PutAbsences(ctx, r.absence(listing.Key, group.Name(), "", share.PartlyListed))
	}
	if partial, ok := r.stored[listing.Key]; ok {
		return r.Store.Depart(ctx, partial, r.Now)
	}
	return nil
}
