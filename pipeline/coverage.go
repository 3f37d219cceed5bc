package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
)

// coverage is what keeps the index from being the whole truth about some types.
// Every answer that can say "nobody" takes its gaps from here.
type coverage struct {
	// unread are the files that may hold a reference of those types.
	unread []report.Gap
	// partlyRead has one gap for all the unresolved references, and one for all the unlocked manifests.
	partlyRead []report.Gap
	// stale names the repositories whose rows are old or missing.
	stale []report.Gap
	asOf  time.Time
}

func (c coverage) gaps() []report.Gap { return slices.Concat(c.unread, c.stale, c.partlyRead) }

// coverage refuses an empty index, where every answer would be a false "nobody".
// With no types it gives the state of the repositories alone, for a caller that reads their files' gaps itself.
func (e Env) coverage(ctx context.Context, types ...ecosystem.Type) (coverage, error) {
	age, err := e.Store.Age(ctx, e.Now.Add(-report.StaleAfter))
	if err != nil || age.Oldest.ID == 0 {
		return coverage{}, cmp.Or(err, ErrEmptyIndex)
	}
	doubts, err := e.repositoryGaps(ctx, types)
	if err != nil {
		return coverage{}, err
	}
	covered := coverage{asOf: age.Oldest.IndexedAt, stale: append(staleGaps(age), doubts...)}
	if len(types) == 0 {
		return covered, nil
	}
	covered.unread, err = e.Store.Unread(ctx, types)
	if err != nil {
		return coverage{}, err
	}
	counts, err := e.Store.CountPartlyRead(ctx, types)
	for _, count := range counts {
		covered.partlyRead = append(covered.partlyRead, partlyReadGap(count, types))
	}
	return covered, err
}

func partlyReadGap(count store.GapCount, types []ecosystem.Type) report.Gap {
	gap := report.Gap{Kind: count.Kind}
	if len(types) == 1 {
		gap.Types = dep.SetOf(types[0])
	}
	repositories := report.Count(count.Repositories, "repository", "repositories")
	if count.Kind == report.GapUnlocked {
		gap.Reason = "indirect dependencies are not known in " + repositories + " with a missing or outdated lockfile"
	} else {
		gap.Reason = report.Count(count.Gaps, "reference", "references") + " in " + repositories + " could not be resolved"
	}
	gap.Reason += ": `blastradius repos` names the files"
	return gap
}

func staleGaps(age store.Age) []report.Gap {
	if age.Stale == 0 {
		return nil
	}
	reason := fmt.Sprintf("%s last read over a week ago (%s on %s): %s", report.Count(age.Stale, "repository was", "repositories were"),
		age.Oldest.Label, age.Oldest.IndexedAt.UTC().Format(time.DateOnly), refreshHint(age.Oldest))
	return []report.Gap{{Kind: report.GapStale, Reason: reason}}
}

func refreshHint(repo store.Repository) string {
	switch {
	case repo.Team != "":
		return "run `blastradius team pull`, and see that someone still pushes it"
	case repo.Folder == "":
		return "run `blastradius index` on its organisation or URL"
	default:
		return "run `blastradius resolve`"
	}
}
