package pipeline

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

// Advisories is where the records come from: the store, and OSV unless that is nil.
type Advisories struct {
	Index    index.Index
	Source   fetch.Source
	Settings config.OSV
	// GoPrivate holds the patterns of GOPRIVATE.
	GoPrivate string
	// UserFolder holds the user's own .npmrc; empty for none.
	UserFolder string
}

// Wanted names the packages whose advisories are needed. With only Names set, they are the index's.
type Wanted struct {
	Names []dep.Reference
	// private are the packages and scopes that the repositories at hand keep private.
	private []dep.Artifact
	// isLocked reports whether a lockfile of theirs takes a package from a registry; nil to ask the index.
	isLocked func(dep.Artifact) bool
}

// Offline uses the store alone.
func (a Advisories) Offline() Advisories {
	a.Source = nil
	return a
}

// Fetch gives an evaluator that knows the advisories of the wanted names. It keeps private names back from OSV.
func (a Advisories) Fetch(ctx context.Context, wanted Wanted, refresh bool) (*evaluate.Evaluator, fetch.Result, error) {
	private, err := a.privacyOf(ctx, wanted)
	if err != nil {
		return nil, fetch.Result{}, err
	}
	known, err := fetch.Advisories(ctx, a.Index.Store, fetch.Request{
		Source: a.Source, Refresh: refresh, Now: a.Index.Now,
		MaxAge:  time.Duration(a.Settings.MaxAgeMinutes) * time.Minute,
		Privacy: private.of,
		// A user who names an API of their own, and no bulk download, wants no other host asked.
		UseBulk: a.Settings.APIURL == "" || a.Settings.BulkURL != "",
	}, slices.Values(wanted.Names))
	a.Index.Log.Debug("fetched", "records", known.Records, "as_of", known.AsOf)
	return evaluate.New(known.ByArtifact, private.userScopes.HasScope), known, err
}

// Sync brings the store up to date with OSV's bulk data for these types.
func (a Advisories) Sync(ctx context.Context, types []ecosystem.Type) (report.Advisories, error) {
	loaded, absent, err := fetch.Sync(ctx, a.Index.Store, a.Source, types, a.Index.Now)
	result := report.Advisories{Coverage: coverageOf(loaded)}
	if len(absent) > 0 {
		result.Gaps = []report.Gap{{Kind: report.GapAdvisories, Reason: "the server has no bulk data for " + strings.Join(absent, ", ")}}
	}
	return result, err
}

// Import fills the store from files laid out like OSV's bulk download.
func (a Advisories) Import(ctx context.Context, files fs.FS) (report.Advisories, error) {
	loaded, err := fetch.Import(ctx, a.Index.Store, files)
	return report.Advisories{Coverage: coverageOf(loaded)}, err
}

func coverageOf(loaded []fetch.Loaded) []report.Coverage {
	return lists.Map(loaded, func(one fetch.Loaded) report.Coverage {
		return report.Coverage{Ecosystem: one.Ecosystem, Records: one.Records, AsOf: one.AsOf}
	})
}
