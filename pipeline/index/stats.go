package index

import (
	"context"
	"errors"

	"github.com/blastradius/blastradius/internal/report"
)

// Stats sums up the index and the advisory store.
func (x Index) Stats(ctx context.Context) (report.Stats, error) {
	stored, heldErr := x.Store.Describe(ctx, nil)
	types, typesErr := x.Store.TypeCounts(ctx)
	coverage, coverageErr := x.Store.AdvisoryCoverage(ctx)
	feeds, feedsErr := x.Store.Feeds(ctx)
	size, err := x.Store.Size(ctx)
	stats := report.Stats{Repositories: len(stored.Repositories), Bytes: size, Types: types, Coverage: append(coverage, feeds...)}
	for _, repo := range stored.Repositories {
		stats.Packages += repo.Packages
	}
	return stats, errors.Join(heldErr, typesErr, coverageErr, feedsErr, err)
}
