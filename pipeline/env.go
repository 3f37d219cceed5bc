// Package pipeline runs the stages in order. The CLI, CI and every other front end call these functions and only render.
package pipeline

import (
	"log/slog"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ledger"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/fetch"
	"github.com/blastradius/blastradius/stages/deps/formats"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Env is all that a pipeline knows of the world.
type Env struct {
	// Store may be nil for List, which touches no index.
	Store  *store.Store
	Config config.User
	// Ledger holds what was said to agents; empty for none.
	Ledger ledger.Folder
	// OSV is nil when offline.
	OSV fetch.Source
	// UserFolder holds the user's own .npmrc; empty for none.
	UserFolder string
	Now        time.Time
	Log        *slog.Logger
	// ReadOnly keeps anything from being stored, as while the user's exclusions cannot be read.
	ReadOnly bool
	// Progress hears of each repository that is done; nil for none.
	Progress func(done, total int, name string)
	// atOnce is how many repositories are worked on together; at least one on each core.
	atOnce int
}

func (e Env) loader() load.Loader {
	return load.Loader{
		Formats: slices.Concat([]dep.Format{config.RepositoryFormat()}, formats.All()),
		Exclude: e.Config.Exclude,
	}
}

// manifestLoader reads no lockfile.
func (e Env) manifestLoader() load.Loader {
	loader := e.loader()
	for i, format := range loader.Formats {
		if format.Lockfile {
			loader.Formats[i].Parse = func(dep.Source, *dep.Facts) error { return nil }
		}
	}
	return loader
}

func (e Env) progress(done, total int, name string) {
	if e.Progress != nil {
		e.Progress(done, total, name)
	}
}
