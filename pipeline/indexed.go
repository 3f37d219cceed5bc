package pipeline

import (
	"context"
	"errors"

	"github.com/blastradius/blastradius/internal/dep"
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
