package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
)

// Pull brings the team's snapshots into the index, downloading only those that it lacks.
func Pull(ctx context.Context, env Env, team Team) (report.Repositories, error) {
	log, err := env.pull(ctx, team)
	if err != nil {
		return report.Repositories{}, err
	}
	return env.describe(ctx, log, false)
}

// CatchUp is Pull before another answer. Whatever goes wrong is a gap in that answer.
func CatchUp(ctx context.Context, env Env, team Team) []report.Gap {
	log, err := env.pull(ctx, team)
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
func (e Env) pull(ctx context.Context, team Team) (log outcomeLog, err error) {
	heads, err := team.Heads(ctx)
	if err != nil {
		return log, err
	} else if len(heads) == 0 {
		return log, fmt.Errorf("%s holds no repository: run `blastradius team push` first", team.Name())
	}
	held, err := e.byIdentity(ctx)
	if err != nil {
		return log, err
	}
	heads = slices.DeleteFunc(heads, func(head share.Held) bool {
		return !git.IsHosted(head.Identity) || e.Config.Exclude.Repository(head.Identity, head.Name, "") ||
			head.IsGone() && held[head.Identity].Identity == ""
	})
	outcomes, err := eachRepository(ctx, e, heads, func(head share.Held) string { return head.Name }, func(head share.Held) (repositoryOutcome, error) {
		return e.pullOne(ctx, team, head.Head, held[head.Identity])
	})
	if err != nil {
		return log, err
	}
	log.add(outcomes...)
	for _, head := range heads {
		delete(held, head.Identity)
	}
	for _, repo := range held {
		if repo.Team == team.Name() && err == nil {
			log.add(outcomeOf(repo, "removed"))
			err = e.drop(ctx, repo)
		}
	}
	return log, err
}

func (e Env) pullOne(ctx context.Context, team Team, head share.Head, held store.Repository) (repositoryOutcome, error) {
	if checkout, ok := checkoutOf(held); ok {
		return e.pullBesideCheckout(ctx, team, head, held, checkout)
	}
	// A row that came from this team follows it, whatever the dates say: the team has already chosen the newer.
	follows := held.Team == team.Name()
	switch {
	case !head.HasFacts() && !head.IsGone():
		if held.ID != 0 {
			return outcomeOf(held, "skipped: yours is newer"), nil
		}
		repo := store.Shared(head, team.Name())
		return outcomeOf(repo, neverRead), e.put(ctx, repo)
	case held.Identity == "" || held.Folder != "" || head.Supersedes(held.Head, e.Now):
		return e.take(ctx, team, head.Identity, held)
	case follows && (head.Commit != held.Head.Commit || head.Recipe != held.Head.Recipe || head.IsGone()):
		return e.take(ctx, team, head.Identity, held)
	case head.Commit != held.Head.Commit:
		return outcomeOf(held, "skipped: yours is newer"), nil
	case follows && (!head.ReadAt.Equal(held.Head.ReadAt) || head.Lapse.Cause != held.Head.Lapse.Cause):
		return outcomeOf(held, unchanged), e.put(ctx, store.Shared(head, held.Team))
	}
	if renewed, ok := head.Renews(held.Head, e.Now); ok {
		return outcomeOf(held, unchanged), e.put(ctx, store.Shared(renewed, held.Team))
	}
	return outcomeOf(held, unchanged), nil
}

// pullBesideCheckout leaves a checkout's rows in place, and records what a newer snapshot has that they lack.
func (e Env) pullBesideCheckout(ctx context.Context, team Team, head share.Head, held store.Repository, checkout git.Checkout) (repositoryOutcome, error) {
	err := e.noteNewer(ctx, held, checkout, head, func() ([]dep.File, error) {
		_, files, err := download(ctx, team, head.Identity)
		files, _ = e.withoutExcluded(files)
		return files, err
	})
	if errors.Is(err, errDamaged) {
		return failureOf(held, "your checkout may be behind", err), nil
	}
	return outcomeOf(held, keptCheckout), err
}

var errDamaged = errors.New("the team's snapshot cannot be read")

// download gives no files for a head without facts.
func download(ctx context.Context, team Team, identity string) (share.Head, []dep.File, error) {
	theirs, snapshot, err := team.Get(ctx, identity)
	if err != nil || !theirs.HasFacts() {
		return theirs.Head, nil, err
	}
	files, err := share.Unpack(snapshot)
	if err != nil {
		return theirs.Head, nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return theirs.Head, files, nil
}

func (e Env) take(ctx context.Context, team Team, identity string, held store.Repository) (repositoryOutcome, error) {
	head, files, err := download(ctx, team, identity)
	repo := store.Shared(head, team.Name())
	switch {
	case errors.Is(err, errDamaged):
		return failureOf(repo, "its rows are as before", err), e.noteDamaged(ctx, repo, held)
	case err != nil:
		return repositoryOutcome{}, err
	case !head.HasFacts():
		return outcomeOf(repo, "removed"), e.drop(ctx, held)
	}
	files, _ = e.withoutExcluded(files)
	return outcomeOf(repo, addedOrUpdated(held.ID != 0)), e.replace(ctx, repo, files)
}

// noteDamaged lets later answers name a repository whose snapshot could not be taken.
func (e Env) noteDamaged(ctx context.Context, repo, held store.Repository) error {
	if held.ID == 0 {
		held = repo
		held.Head.Commit = ""
	}
	if held.Folder != "" || held.Head.Lapse.Cause != "" && held.ID != 0 {
		return nil
	}
	held.Head.Lapse = share.Lapse{Cause: share.Unfetched, Since: e.Now}
	return e.put(ctx, held)
}
