package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// ErrEmptyIndex keeps an index with nothing in it from passing for a clean one.
var ErrEmptyIndex = errors.New("the index is empty: run `blastradius index DIR` on the folder that holds your repositories")

func (e Env) indexed(ctx context.Context) ([]store.Repository, error) {
	repos, err := e.Store.Repositories(ctx)
	if err == nil && len(repos) == 0 {
		return nil, ErrEmptyIndex
	}
	return repos, err
}

func (e Env) loadOne(ctx context.Context, repo store.Repository) (subject, error) {
	files, err := e.Store.Files(ctx, repo.ID)
	return newSubject(dep.Repository{Name: repo.Label, Files: files}, load.Tree{}), err
}

func repositoryLabel(repo store.Repository) string { return repo.Label }

// indexState is what keeps the index from being the whole truth.
type indexState struct {
	// unreadable are the files that may hold any reference. Stale is a gap for rows that are over a week old, or empty.
	unreadable, stale []report.Gap
	asOf              time.Time
}

func (s indexState) gaps() []report.Gap { return slices.Concat(s.unreadable, s.stale) }

// indexState refuses an empty index, where every answer would be a false "nobody".
func (e Env) indexState(ctx context.Context) (indexState, error) {
	age, err := e.Store.Age(ctx, e.Now.Add(-report.StaleAfter))
	if err != nil || age.Oldest.ID == 0 {
		return indexState{}, cmp.Or(err, ErrEmptyIndex)
	}
	state := indexState{asOf: age.Oldest.IndexedAt}
	if age.Stale > 0 {
		state.stale = []report.Gap{{Reason: fmt.Sprintf("%s last read over a week ago (%s on %s): %s",
			report.Count(age.Stale, "repository was", "repositories were"), age.Oldest.Label, state.asOf.UTC().Format(time.DateOnly), refreshHint(age.Oldest))}}
	}
	state.unreadable, err = e.Store.Unreadable(ctx)
	return state, err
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
