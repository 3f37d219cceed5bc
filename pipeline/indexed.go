package pipeline

import (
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

// staleAfter is the age at which a repository's rows are reported as a gap.
const staleAfter = 7 * 24 * time.Hour

func (e Env) indexed(ctx context.Context) ([]store.Repository, error) {
	repos, err := e.Store.Repositories(ctx)
	if err == nil && len(repos) == 0 {
		return nil, ErrEmptyIndex
	}
	return repos, err
}

func (e Env) loadIndexed(ctx context.Context, repos []store.Repository) ([]subject, error) {
	return eachRepository(ctx, e, repos, repositoryLabel, func(repo store.Repository) (subject, error) {
		return e.loadOne(ctx, repo)
	})
}

func (e Env) loadOne(ctx context.Context, repo store.Repository) (subject, error) {
	files, err := e.Store.Files(ctx, repo.ID)
	return newSubject(dep.Repository{Name: repo.Label, Files: files}, load.Tree{}), err
}

func repositoryLabel(repo store.Repository) string { return repo.Label }

func (e Env) staleGaps(repos []store.Repository) []report.Gap {
	stale := slices.DeleteFunc(slices.Clone(repos), func(r store.Repository) bool { return e.Now.Sub(r.IndexedAt) < staleAfter })
	if len(stale) == 0 {
		return nil
	}
	oldest := slices.MinFunc(stale, func(a, b store.Repository) int { return a.IndexedAt.Compare(b.IndexedAt) })
	return []report.Gap{{Reason: fmt.Sprintf("%s last read over a week ago (%s on %s): run `blastradius resolve`",
		report.Count(len(stale), "repository was", "repositories were"), oldest.Label, oldest.IndexedAt.Format(time.DateOnly))}}
}
