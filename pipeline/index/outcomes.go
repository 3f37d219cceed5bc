package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
)

// What a run did with a repository.
const (
	unchanged    = "unchanged"
	neverRead    = "never read"
	keptCheckout = "skipped: your checkout is indexed"
)

func addedOrUpdated(wasStored bool) string {
	if wasStored {
		return "updated"
	}
	return "added"
}

// repositoryOutcome is what a run did with one repository.
type repositoryOutcome struct {
	// hasPOM says that a POM was read, and needsPOMs that the repository may depend on one in another.
	hasPOM, needsPOMs bool

	identity, name, status string
	// folder is set for a checkout.
	folder string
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
func (x Index) describe(ctx context.Context, log outcomeLog, withFileGaps bool) (report.Repositories, error) {
	identities := []string{}
	for _, outcome := range log.outcomes {
		identities = append(identities, outcome.identity)
	}
	all, err := x.Store.Describe(ctx, identities)
	stored := map[string]report.Repository{}
	for _, repo := range all.Repositories {
		stored[repo.Identity] = repo
	}
	result := report.Repositories{Gaps: log.gaps}
	for _, outcome := range log.outcomes {
		row := stored[outcome.identity]
		row.Name, row.Status = cmp.Or(row.Name, outcome.name), outcome.status
		row.Folder = cmp.Or(row.Folder, outcome.folder)
		result.Repositories = append(result.Repositories, row)
	}
	slices.SortStableFunc(result.Repositories, func(a, b report.Repository) int { return cmp.Compare(a.Name, b.Name) })
	if withFileGaps {
		result.Gaps = append(result.Gaps, all.Gaps...)
	}
	return result, err
}
