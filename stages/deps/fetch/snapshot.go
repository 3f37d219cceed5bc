package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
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

// snapshot is bulk data for one type.
type snapshot struct {
	kind ecosystem.Type
	// records are sorted by id, each in its latest revision.
	records []advisory.Record
	newest  time.Time
}

// readSnapshot refuses data that would cover every name while saying nothing of any.
func readSnapshot(ctx context.Context, t ecosystem.Type, files []recordFile) (snapshot, error) {
	records, err := readRecords(ctx, files)
	if err != nil {
		return snapshot{}, err
	}
	slices.SortFunc(records, func(a, b advisory.Record) int {
		return cmp.Or(strings.Compare(a.ID, b.ID), b.Modified.Compare(a.Modified))
	})
	s := snapshot{kind: t, records: slices.CompactFunc(records, func(a, b advisory.Record) bool { return a.ID == b.ID })}
	relevant := false
	for _, record := range s.records {
		s.newest = later(s.newest, record.Modified)
		relevant = relevant || record.Withdrawn || slices.ContainsFunc(record.Advisories, func(a advisory.Advisory) bool { return a.Artifact.Type == t })
	}
	if !relevant {
		return snapshot{}, errors.New("the data has no record for this ecosystem")
	}
	if s.newest.IsZero() {
		return snapshot{}, errors.New("no record has a `modified` time such as 2025-01-31T12:00:00Z, so the data's age is not known")
	}
	return s, nil
}

// against gives the records that are no older than the stored ones, and the stored ones that the snapshot lacks.
func (s snapshot) against(ctx context.Context, db *store.Store) (store.AdvisoryUpdate, store.Stamps, error) {
	stored, err := db.Stamps(ctx, s.kind)
	records := slices.DeleteFunc(s.records, func(record advisory.Record) bool {
		modified := stored[record.ID]
		delete(stored, record.ID)
		return modified.After(record.Modified)
	})
	return store.AdvisoryUpdate{Type: s.kind, Records: records}, stored, err
}

// removed picks the absent records that an archive made at a time would hold if they still existed:
// those that were not modified since, and that no later lookup has listed.
func removed(ctx context.Context, db *store.Store, t ecosystem.Type, absent store.Stamps, madeAt time.Time) ([]string, error) {
	confirmed, err := db.Confirmed(ctx, t, madeAt)
	var ids []string
	for id, modified := range absent {
		if _, ok := confirmed[id]; !ok && !modified.After(madeAt) {
			ids = append(ids, id)
		}
	}
	return ids, err
}
