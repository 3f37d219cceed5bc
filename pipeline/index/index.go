// Package index keeps the index up to date, from checkouts, forges and the team, and says what it does not cover.
package index

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Index is the store, with what it takes to fill it.
type Index struct {
	Store *store.Store
	// Loader reads the files, and holds the user's exclusions.
	Loader load.Loader
	Now    time.Time
	Log    *slog.Logger
	Work   parallel.Options
}

// ErrEmpty keeps an index with nothing in it from passing for a clean one.
var ErrEmpty = errors.New("the index is empty: run `blastradius index DIR` on the folder that holds your repositories")

// Read gives the stored facts of one repository.
func (x Index) Read(ctx context.Context, repo store.Repository) (dep.Repository, error) {
	files, err := x.Store.Files(ctx, repo.ID)
	return dep.Repository{Name: repo.Label, Files: files}, err
}

// Label is the name under which a repository is shown.
func Label(repo store.Repository) string { return repo.Label }
