package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
)

// What a run did with a repository.
const (
	unchanged    = "unchanged"
	neverRead    = "never read"
	keptCheckout = "skipped: your checkout is indexed"
)

func addedOrUpdated(wasHeld bool) string {
	if wasHeld {
		return "updated"
	}
	return "added"
}

func (e Env) recipe() share.Recipe {
	recipe := share.Recipe{Filter: e.Config.Exclude.ContentMark()}
	for _, format := range e.loader().Formats {
		recipe.Readers += format.Version
	}
	return recipe
}

// byIdentity gives the indexed repositories, and those that are known of and were never read.
func (e Env) byIdentity(ctx context.Context) (map[string]store.Repository, error) {
	repos, reposErr := e.Store.Repositories(ctx)
	unread, err := e.neverRead(ctx)
	held := make(map[string]store.Repository, len(repos))
	for _, repo := range slices.Concat(unread, repos) {
		held[repo.Identity] = repo
	}
	return held, cmp.Or(reposErr, err)
}

func (e Env) neverRead(ctx context.Context) ([]store.Repository, error) {
	absences, err := e.Store.Absences(ctx)
	return slices.DeleteFunc(absences, func(repo store.Repository) bool { return repo.Head.IsGone() }), err
}

// put records the head of a repository with no checkout, whether or not it has rows.
func (e Env) put(ctx context.Context, repo store.Repository) error {
	if !repo.Head.HasFacts() {
		return e.Store.PutAbsences(ctx, repo)
	}
	return e.Store.Put(ctx, repo)
}

// drop removes a repository from this index alone, whether or not it has rows.
func (e Env) drop(ctx context.Context, repo store.Repository) error {
	if repo.ID == 0 {
		return e.Store.ForgetAbsence(ctx, repo.Identity)
	}
	return e.Store.Forget(ctx, repo.ID)
}

// replace makes the files all that the index holds of a repository.
func (e Env) replace(ctx context.Context, repo store.Repository, files []dep.File) error {
	return e.Store.Replace(ctx, repo, files, e.link(repo, files))
}

// repositoryOutcome is what a run did with one repository.
type repositoryOutcome struct {
	identity, name, status string
	// failure says why it did nothing; empty when all went well.
	failure string
	// notice says why it chose to do nothing; empty for none.
	notice string
}

func outcomeOf(repo store.Repository, status string) repositoryOutcome {
	return repositoryOutcome{identity: repo.Identity, name: repo.Label, status: status}
}

func failureOf(repo store.Repository, what string, cause error) repositoryOutcome {
	return repositoryOutcome{identity: repo.Identity, name: repo.Label, status: "failed", failure: fmt.Sprintf("%s: %v", what, cause)}
}

// outcomeLog gathers what a run did with many repositories.
type outcomeLog struct {
	outcomes []repositoryOutcome
	gaps     []report.Gap
}

func (l *outcomeLog) add(outcomes ...repositoryOutcome) {
	l.outcomes = append(l.outcomes, outcomes...)
	for _, outcome := range outcomes {
		if outcome.failure != "" {
			l.gap(outcome.name, outcome.failure, true)
		}
		if outcome.notice != "" {
			l.gap(outcome.name, outcome.notice, false)
		}
	}
}

func (l *outcomeLog) gap(subject, reason string, decisive bool) {
	l.gaps = append(l.gaps, report.Gap{At: report.Location{Repository: subject}, Reason: reason, Decisive: decisive})
}

// describe joins the outcomes to what the index now holds, and if asked to the gaps in those repositories' files.
func (e Env) describe(ctx context.Context, log outcomeLog, withFileGaps bool) (report.Repositories, error) {
	all, err := e.Store.Describe(ctx, "")
	held, named := map[string]report.Repository{}, map[string]bool{}
	for _, repo := range all.Repositories {
		held[repo.Identity] = repo
	}
	result := report.Repositories{Gaps: log.gaps}
	for _, outcome := range log.outcomes {
		row := held[outcome.identity]
		row.Name, row.Status = cmp.Or(row.Name, outcome.name), outcome.status
		result.Repositories, named[row.Name] = append(result.Repositories, row), withFileGaps
	}
	slices.SortStableFunc(result.Repositories, func(a, b report.Repository) int { return cmp.Compare(a.Name, b.Name) })
	result.Gaps = append(result.Gaps, slices.DeleteFunc(all.Gaps, func(gap report.Gap) bool { return !named[gap.At.Repository] })...)
	return result, err
}
