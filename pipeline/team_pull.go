package pipeline

import (
	"context"
	"fmt"
	"slices"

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
			head.IsGone() && held[head.Identity].ID == 0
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
			err = e.Store.Forget(ctx, repo.ID)
		}
	}
	return log, err
}

func (e Env) pullOne(ctx context.Context, team Team, head share.Head, held store.Repository) (repositoryOutcome, error) {
	// A row that came from this team follows it, whatever the dates say: the team has already chosen the newer.
	follows := held.Team == team.Name() && (head.Commit != held.Head.Commit || head.Recipe != held.Head.Recipe)
	switch _, isCheckedOut := checkoutOf(held); {
	case isCheckedOut:
		return outcomeOf(held, keptCheckout), nil
	case held.Head.Commit == "" || follows || head.Supersedes(held.Head):
		return e.take(ctx, team, head.Identity, held)
	case head.Commit != held.Head.Commit:
		return outcomeOf(held, "skipped: yours is newer"), nil
	}
	if renewed, ok := head.Renews(held.Head); ok {
		return outcomeOf(held, unchanged), e.Store.Put(ctx, store.Shared(renewed, held.Team))
	}
	return outcomeOf(held, unchanged), nil
}

func (e Env) take(ctx context.Context, team Team, identity string, held store.Repository) (repositoryOutcome, error) {
	theirs, snapshot, err := team.Get(ctx, identity)
	if err != nil {
		return repositoryOutcome{}, err
	}
	repo := store.Shared(theirs.Head, team.Name())
	if theirs.IsGone() {
		return outcomeOf(repo, "removed"), e.Store.Forget(ctx, held.ID)
	}
	files, err := share.Unpack(snapshot)
	if err != nil {
		return failureOf(repo, "its snapshot cannot be read, so its rows are as before", err), nil
	}
	files, _ = e.withoutExcluded(files)
	return outcomeOf(repo, addedOrUpdated(held.ID != 0)), e.replace(ctx, repo, files)
}
