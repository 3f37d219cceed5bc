package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
)

// Team is a shared index. Put and Renew change a row only at the revision given, and otherwise return share.ErrOvertaken.
type Team interface {
	// Name holds no credentials.
	Name() string
	Heads(ctx context.Context) ([]share.Held, error)
	Get(ctx context.Context, identity string) (share.Held, []byte, error)
	Put(ctx context.Context, head share.Head, snapshot []byte, revision int64) error
	Renew(ctx context.Context, head share.Head, revision int64) error
}

// offer is one repository's snapshot, not yet read.
type offer struct {
	share.Head
	files func() ([]dep.File, error)
	// precedes knows the history of a checkout; nil for none.
	precedes func(earlier, later string) bool
}

// Push gives the team each indexed repository's default branch, where the team's copy is older, and word of those that have gone.
func Push(ctx context.Context, env Env, team Team) (report.Repositories, error) {
	repos, err := env.indexed(ctx)
	departures, departuresErr := env.Store.Departures(ctx)
	heads, headsErr := team.Heads(ctx)
	if err := cmp.Or(err, departuresErr, headsErr); err != nil {
		return report.Repositories{}, err
	}
	held := map[string]share.Held{}
	for _, head := range heads {
		held[head.Identity] = head
	}
	for _, head := range departures {
		if !held[head.Identity].IsGone() {
			repos = append(repos, store.Shared(head, ""))
		}
	}
	outcomes, err := eachRepository(ctx, env, repos, repositoryLabel, func(repo store.Repository) (repositoryOutcome, error) {
		return env.pushOne(ctx, team, repo, held[repo.Identity])
	})
	if err != nil {
		return report.Repositories{}, err
	}
	var log outcomeLog
	log.add(outcomes...)
	for _, repo := range repos {
		if !git.IsHosted(repo.Identity) {
			log.gap(repo.Label, "was not pushed, because only a local path names it: give it a remote, and index it again", false)
		}
	}
	return env.describe(ctx, log, false)
}

func (e Env) pushOne(ctx context.Context, team Team, repo store.Repository, held share.Held) (repositoryOutcome, error) {
	switch {
	case !git.IsHosted(repo.Identity):
		return outcomeOf(repo, "skipped: no remote"), nil
	case repo.Team == team.Name():
		return outcomeOf(repo, unchanged), nil
	}
	o, err := e.offerOf(ctx, repo)
	if err != nil {
		return failureOf(repo, "was not pushed", err), ctx.Err()
	}
	for {
		status, err := o.push(ctx, team, held)
		if errors.Is(err, errUnread) {
			return failureOf(repo, "was not pushed", err), ctx.Err()
		} else if !errors.Is(err, share.ErrOvertaken) {
			return outcomeOf(repo, status), err
		}
		if held, _, err = team.Get(ctx, repo.Identity); err != nil {
			return repositoryOutcome{}, err
		}
	}
}

// offerOf reads a checkout from git and never from the index, whose rows hold whatever branch and edits are on disk.
func (e Env) offerOf(ctx context.Context, repo store.Repository) (offer, error) {
	if repo.Folder == "" {
		return offer{Head: repo.Head, files: func() ([]dep.File, error) { return e.Store.Files(ctx, repo.ID) }}, nil
	}
	checkout, ok := checkoutOf(repo)
	if !ok {
		return offer{}, errors.New("its checkout is gone: index its new folder, or `forget` it")
	}
	tip, err := checkout.DefaultTip(ctx)
	if tip.HeardAt.After(e.Now) {
		tip.HeardAt = e.Now
	}
	return offer{
		Head:     share.Head{Identity: repo.Identity, Name: repo.Name, Commit: tip.Commit, CommittedAt: tip.CommittedAt, ReadAt: tip.HeardAt, Recipe: e.recipe()},
		files:    sync.OnceValues(func() ([]dep.File, error) { return e.filesAt(ctx, checkout, tip.Commit) }),
		precedes: func(earlier, later string) bool { return checkout.Precedes(ctx, earlier, later) },
	}, err
}

var errUnread = errors.New("its default branch could not be read")

func (o offer) push(ctx context.Context, team Team, held share.Held) (status string, err error) {
	if held.Revision > 0 && !o.supersedes(held.Head) {
		if renewed, ok := o.Renews(held.Head); ok {
			return unchanged, team.Renew(ctx, renewed, held.Revision)
		} else if o.Commit == held.Commit {
			return unchanged, nil
		}
		return "skipped: the team's is newer", nil
	}
	if o.IsGone() {
		return "removed", team.Put(ctx, o.Head, nil, held.Revision)
	}
	files, err := o.files()
	snapshot, packErr := share.Pack(files)
	if err := cmp.Or(err, packErr); err != nil {
		return "", fmt.Errorf("%w: %w", errUnread, err)
	}
	o.Listing = cmp.Or(o.Listing, held.Listing)
	return "pushed", team.Put(ctx, o.Head, snapshot, held.Revision)
}

// supersedes trusts history, where the checkout has both commits, over their dates.
func (o offer) supersedes(held share.Head) bool {
	if o.precedes == nil || held.IsGone() || held.Commit == o.Commit {
		return o.Supersedes(held)
	}
	return o.precedes(held.Commit, o.Commit) || o.Supersedes(held) && !o.precedes(o.Commit, held.Commit)
}
