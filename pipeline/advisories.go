package pipeline

import (
	"context"
	"errors"
	"io/fs"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

// SyncAdvisories brings the store up to date with OSV's bulk data for these types.
func SyncAdvisories(ctx context.Context, env Env, types []ecosystem.Type) (report.Advisories, error) {
	return loadedAdvisories(fetch.Sync(ctx, env.Store, env.OSV, types, env.Now))
}

// ImportAdvisories fills the store from files laid out like OSV's bulk download.
func ImportAdvisories(ctx context.Context, env Env, files fs.FS) (report.Advisories, error) {
	return loadedAdvisories(fetch.Import(ctx, env.Store, files))
}

func loadedAdvisories(loaded []fetch.Loaded, err error) (report.Advisories, error) {
	var result report.Advisories
	for _, one := range loaded {
		result.Coverage = append(result.Coverage, report.Coverage{Ecosystem: one.Ecosystem, Records: one.Records, AsOf: one.AsOf})
	}
	return result, err
}

// Stats sums up the index and the advisory store.
func Stats(ctx context.Context, env Env) (report.Stats, error) {
	held, heldErr := env.Store.Describe(ctx, "")
	types, typesErr := env.Store.TypeCounts(ctx)
	coverage, coverageErr := env.Store.AdvisoryCoverage(ctx)
	size, err := env.Store.Size(ctx)
	stats := report.Stats{Repositories: len(held.Repositories), Bytes: size, Types: types, Coverage: coverage}
	for _, repo := range held.Repositories {
		stats.Packages += repo.Packages
	}
	return stats, errors.Join(heldErr, typesErr, coverageErr, err)
}
