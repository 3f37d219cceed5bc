package index

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
)

// Pull brings the team's snapshots into the index, downloading only those that it lacks.
func (x Index) Pull(ctx context.Context, team Team) (report.Repositories, error) {
	log, err := x.pull(ctx, team)
	if err != nil {
		return report.Repositories{}, err
	}
	return x.describe(ctx, log, false)
}

// CatchUp is Pull before another answer. Whatever goes wrong is a gap in that answer.
func (x Index) CatchUp(ctx context.Context, team Team) []report.Gap {
	log, err := x.pull(ctx, team)
	if err != nil {
		return append(log.gaps, TeamGap(err))
	}
	return log.gaps
}

// TeamGap keeps an answer from passing for complete when the team's index could not be had.
func TeamGap(cause error) report.Gap {
	return report.Gap{Reason: "the team's index could not be pulled: " + cause.Error(), Decisive: true}
}

// pull compares every head and keeps no cursor, so neither a kill nor a concurrent push can make it miss one.
func (x Index) pull(ctx context.Context, team Team) (log outcomeLog, err error) {
	heads, err := team.Heads(ctx)
	if err != nil {
		return log, err
	} else if len(heads) == 0 {
		return log, fmt.Errorf("%s holds no repository: run `blastradius team push` first", team.Name())
	}
	stored, err := x.byIdentity(ctx)
	if err != nil {
		return log, err
	}
	heads = slices.DeleteFunc(heads, func(head share.Row) bool {
		return !git.IsHosted(head.Identity) || x.Loader.Exclude.Repository(head.Identity, head.Name, "") ||
			head.IsGone() && stored[head.Identity].Identity == ""
	})
	outcomes, err := parallel.Map(ctx, x.Work, heads, func(head share.Row) string { return head.Name }, func(head share.Row) (repositoryOutcome, error) {
		return x.pullOne(ctx, team, head.Head, stored[head.Identity])
	})
	if err != nil {
		return log, err
	}
	log.add(outcomes...)
	for _, head := range heads {
		delete(stored, head.Identity)
	}
	for _, repo := range stored {
		if repo.Team == team.Name() && err == nil {
			log.add(outcomeOf(repo, "removed"))
			err = x.drop(ctx, repo)
		}
	}
	if err == nil {
		err = x.pullImages(ctx, team, &log)
	}
	return log, err
}

func (x Index) pullOne(ctx context.Context, team Team, head share.Head, stored store.Repository) (repositoryOutcome, error) {
	if checkout, ok := checkoutOf(stored); ok {
		return x.pullBesideCheckout(ctx, team, head, stored, checkout)
	}
	// A row that came from this team follows it, whatever the dates say: the team has already chosen the newer.
	follows := stored.Team == team.Name()
	switch {
	case !head.HasFacts() && !head.IsGone():
		if stored.ID != 0 {
			return outcomeOf(stored, "skipped: yours is newer"), nil
		}
		repo := store.Shared(head, team.Name())
		return outcomeOf(repo, neverRead), x.put(ctx, repo)
	case stored.Identity == "" || stored.Folder != "" || head.Supersedes(stored.Head, x.Now):
		return x.take(ctx, team, head.Identity, stored)
	case follows && (head.Commit != stored.Head.Commit || head.Recipe != stored.Head.Recipe || head.IsGone()):
		return x.take(ctx, team, head.Identity, stored)
	case head.Commit != stored.Head.Commit:
		return outcomeOf(stored, "skipped: yours is newer"), nil
	case follows && (!head.ReadAt.Equal(stored.Head.ReadAt) || head.Lapse.Cause != stored.Head.Lapse.Cause):
		return outcomeOf(stored, unchanged), x.put(ctx, store.Shared(head, stored.Team))
	}
	if renewed, ok := head.Renews(stored.Head, x.Now); ok {
		return outcomeOf(stored, unchanged), x.put(ctx, store.Shared(renewed, stored.Team))
	}
	return outcomeOf(stored, unchanged), nil
}

// pullBesideCheckout leaves a checkout's rows in place, and records what a newer snapshot has that they lack.
func (x Index) pullBesideCheckout(ctx context.Context, team Team, head share.Head, stored store.Repository, checkout git.Checkout) (repositoryOutcome, error) {
	err := x.noteNewer(ctx, stored, checkout, head, func() ([]dep.File, error) {
		_, snapshot, err := download(ctx, team, head.Identity)
		files, _ := x.withoutExcluded(snapshot.Files)
		return files, err
	})
	if errors.Is(err, errDamaged) {
		return failureOf(stored, "your checkout may be behind", err), nil
	}
	return outcomeOf(stored, keptCheckout), err
}

var errDamaged = errors.New("the team's snapshot cannot be read")

// download gives no files for a head without facts.
func download(ctx context.Context, team Team, identity string) (share.Head, share.Snapshot, error) {
	theirs, packed, err := team.Get(ctx, identity)
	if err != nil || !theirs.HasFacts() {
		return theirs.Head, share.Snapshot{}, err
	}
	snapshot, err := share.Unpack(packed)
	if err != nil {
		return theirs.Head, share.Snapshot{}, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return theirs.Head, snapshot, nil
}

func (x Index) take(ctx context.Context, team Team, identity string, stored store.Repository) (repositoryOutcome, error) {
	head, snapshot, err := download(ctx, team, identity)
	repo := store.Shared(head, team.Name())
	switch {
	case errors.Is(err, errDamaged):
		return failureOf(repo, "its rows are as before", err), x.noteDamaged(ctx, repo, stored)
	case err != nil:
		return repositoryOutcome{}, err
	case !head.HasFacts():
		return outcomeOf(repo, "removed"), x.drop(ctx, stored)
	}
	snapshot.Files, _ = x.withoutExcluded(snapshot.Files)
	snapshot.Imports = x.withoutExcludedImports(snapshot.Imports)
	return outcomeOf(repo, addedOrUpdated(stored.ID != 0)), x.replace(ctx, repo, snapshot)
}

// noteDamaged lets later answers name a repository whose snapshot could not be taken.
func (x Index) noteDamaged(ctx context.Context, repo, stored store.Repository) error {
	if stored.ID == 0 {
		stored = repo
		stored.Head.Commit = ""
	}
	if stored.Folder != "" || stored.Head.Lapse.Cause != "" && stored.ID != 0 {
		return nil
	}
	stored.Head.Lapse = share.Lapse{Cause: share.Unfetched, Since: x.Now}
	return x.put(ctx, stored)
}
