package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
)

// Group is an organisation on a forge.
type Group interface {
	Name() string
	// List returns, beside any error, the repositories that it saw until then.
	List(ctx context.Context) (share.Listing, error)
	// Has reports whether one repository is still there under this name.
	Has(ctx context.Context, name string) (bool, error)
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
	Env
	IndexRequest
	// held are the rows as they were before, by identity.
	held   map[string]store.Repository
	wanted []listedRemote
	log    outcomeLog
}

type listedRemote struct {
	share.Remote
	listing string
}

// indexRemotes keeps each repository as soon as it is read, so a run that is cut off leaves the next one less to do.
func (e Env) indexRemotes(ctx context.Context, request IndexRequest) (report.Repositories, error) {
	held, err := e.byIdentity(ctx)
	if err != nil {
		return report.Repositories{}, err
	}
	run := &forgeRun{Env: e, IndexRequest: request, held: held}
	for _, group := range request.Groups {
		if err := run.list(ctx, group); err != nil {
			return report.Repositories{}, err
		}
	}
	for _, address := range request.URLs {
		run.want(share.Remote{Identity: git.RemoteIdentity(address), URL: address}, "")
	}
	slices.SortStableFunc(run.wanted, func(a, b listedRemote) int { return cmp.Compare(a.Key, b.Key) })
	wanted, left := limited(slices.CompactFunc(run.wanted, func(a, b listedRemote) bool { return a.Key == b.Key }), request.Limit)
	e.atOnce = fetchesAtOnce
	outcomes, err := eachRepository(ctx, e, wanted, func(r listedRemote) string { return r.Name }, func(r listedRemote) (repositoryOutcome, error) {
		return run.fetch(ctx, r)
	})
	if err != nil {
		return report.Repositories{}, err
	}
	run.log.add(outcomes...)
	run.log.gaps = append(run.log.gaps, left...)
	return e.describe(ctx, run.log, true)
}

func (r *forgeRun) want(remote share.Remote, listing string) {
	if r.Config.Exclude.Repository(remote.Key, remote.Name, "") {
		r.Log.Debug("excluded", "repository", remote.Key)
		return
	}
	r.wanted = append(r.wanted, listedRemote{remote, listing})
}

func (r *forgeRun) list(ctx context.Context, group Group) error {
	listing, err := group.List(ctx)
	listed, skipped := map[string]share.Remote{}, 0
	for _, remote := range listing.Remotes {
		if listed[remote.Key] = remote; r.skips(remote) {
			skipped++
		} else {
			r.want(remote, listing.Key)
		}
	}
	if skipped > 0 {
		r.log.gap(group.Name(), report.Count(skipped, "archived repository or fork was", "archived repositories and forks were")+" left out: --archived and --forks take them in", false)
	}
	if strings.HasSuffix(listing.Key, share.PublicOnly) {
		r.log.gap(group.Name(), "no token is set, so only public repositories were listed", false)
	}
	switch {
	case err != nil:
		r.log.gap(group.Name(), "could not be listed in full, so nothing was removed: "+err.Error(), true)
	case listing.Doubt != "":
		r.log.gap(group.Name(), listing.Doubt+", so nothing was removed", len(listed) == 0)
	default:
		return r.removeUnlisted(ctx, group, listing, listed)
	}
	return ctx.Err()
}

func (r *forgeRun) removeUnlisted(ctx context.Context, group Group, listing share.Listing, listed map[string]share.Remote) error {
	for _, repo := range r.held {
		remote, isListed := listed[repo.Identity]
		if !listing.Covers(repo.Head.Listing) || isListed && !r.skips(remote) {
			continue
		}
		status := "removed: archived, or a fork"
		if !isListed {
			if still, err := group.Has(ctx, repo.Name); still || err != nil {
				r.log.gap(repo.Label, fmt.Sprint("is missing from the listing, and was kept: ", cmp.Or(err, errors.New("the forge still has it"))), false)
				continue
			}
			status = "removed: deleted or renamed"
		}
		if r.DryRun {
			status = "would be " + status
		} else if err := r.Store.Depart(ctx, repo, r.Now); err != nil {
			return err
		}
		r.log.add(outcomeOf(repo, status))
	}
	return nil
}
