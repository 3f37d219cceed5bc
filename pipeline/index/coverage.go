package index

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

// Coverage is what keeps the index from being the whole truth about some types.
// Every answer that can say "nobody" takes its gaps from here.
type Coverage struct {
	// Unread are the files that may hold a reference of those types.
	Unread []report.Gap
	// PartlyRead has one gap for all the unresolved references, and one for all the unlocked manifests.
	PartlyRead []report.Gap
	// Stale names the repositories whose rows are old or missing.
	Stale []report.Gap
	// AsOf is when the oldest repository was read.
	AsOf time.Time
}

// Gaps lists all of it.
func (c Coverage) Gaps() []report.Gap { return slices.Concat(c.Unread, c.Stale, c.PartlyRead) }

// Coverage refuses an empty index, where every answer would be a false "nobody".
// With no types it gives the state of the repositories alone, for a caller that reads their files' gaps itself.
func (x Index) Coverage(ctx context.Context, types ...ecosystem.Type) (Coverage, error) {
	age, err := x.Store.Age(ctx, x.Now.Add(-report.StaleAfter))
	if err != nil || age.Oldest.ID == 0 {
		return Coverage{}, cmp.Or(err, ErrEmpty)
	}
	doubts, err := x.repositoryGaps(ctx, types)
	if err != nil {
		return Coverage{}, err
	}
	covered := Coverage{AsOf: age.Oldest.IndexedAt, Stale: append(staleGaps(age), doubts...)}
	if len(types) == 0 {
		return covered, nil
	}
	covered.Unread, err = x.Store.Unread(ctx, types)
	if err != nil {
		return Coverage{}, err
	}
	counts, err := x.Store.CountPartlyRead(ctx, types)
	for _, count := range counts {
		covered.PartlyRead = append(covered.PartlyRead, partlyReadGap(count, types))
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
		return "run `blastradius team pull`, and check that someone still pushes it"
	case repo.Folder == "":
		return "run `blastradius index` on its organisation or URL"
	default:
		return "run `blastradius resolve`"
	}
}
