package fetch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
)

// Loaded is what the store holds of an ecosystem after an import or a sync.
type Loaded struct {
	Ecosystem string
	// Records leaves out withdrawn ones.
	Records int
	AsOf    time.Time
}

// loadEach goes on past an ecosystem that fails, which keeps what it had. It gives those that were loaded even with an error.
func loadEach(ctx context.Context, db *store.Store, types []ecosystem.Type, load func(ecosystem.Type) error) ([]Loaded, error) {
	var done []ecosystem.Type
	var failures error
	for _, t := range types {
		if err := load(t); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			failures = errors.Join(failures, fmt.Errorf("the stored %s advisories were not changed: %w", t.OSV(), err))
		} else {
			done = append(done, t)
		}
	}
	coverage, err := db.AdvisoryCoverage(ctx)
	var loaded []Loaded
	for _, t := range done {
		if i := slices.IndexFunc(coverage, func(c report.Coverage) bool { return c.Ecosystem == t.OSV() }); i >= 0 {
			loaded = append(loaded, Loaded{t.OSV(), coverage[i].Records, coverage[i].AsOf})
		}
	}
	return loaded, errors.Join(failures, err)
}

// snapshot is bulk data for one type, staged in the store.
type snapshot struct {
	*store.Staging
	// newest is when its latest record was modified.
	newest time.Time
}

// batchSize is how many records are in memory at once.
const batchSize = 1000

// withSnapshot stages the records, and calls commit if they could all be read.
// It refuses data that would cover every name while saying nothing of any.
func withSnapshot(ctx context.Context, db *store.Store, t ecosystem.Type, files []recordFile, commit func(snapshot) error) (err error) {
	staging, err := db.StageAdvisories(ctx, t)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, staging.Close(ctx)) }()
	data := snapshot{Staging: staging}
	isOfType := func(a advisory.Advisory) bool { return a.Artifact.Type == t }
	relevant := false
	for batch := range slices.Chunk(files, batchSize) {
		records, err := readRecords(ctx, batch)
		if err != nil {
			return err
		}
		clear(batch) // An archive's list of files is most of the memory that is in use.
		for _, record := range records {
			data.newest = later(data.newest, record.Modified)
			relevant = relevant || record.Withdrawn || slices.ContainsFunc(record.Advisories, isOfType)
		}
		if err := staging.Add(ctx, records); err != nil {
			return err
		}
	}
	if !relevant {
		return errors.New("the data has no record for this ecosystem")
	}
	if data.newest.IsZero() {
		return errors.New("no record has a `modified` time such as 2025-01-31T12:00:00Z, so the data's age is not known")
	}
	return commit(data)
}
