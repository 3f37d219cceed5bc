package fetch

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/store"
)

// Record stores the record with an id, and those of its aliases, since a CVE's own names no package.
// It makes no name count as looked up.
func Record(ctx context.Context, db *store.Store, source Source, id string) error {
	records, err := recordAndAliases(ctx, source, id)
	if len(records) == 0 {
		return err
	}
	stored, storedErr := db.NamedBy(ctx, id)
	err = errors.Join(err, storedErr)
	for _, kind := range ecosystem.Covered() {
		update := store.AdvisoryUpdate{Type: kind}
		for _, record := range records {
			// One that has been withdrawn says nothing of any type, and replaces what it said before.
			if slices.ContainsFunc(record.Advisories, func(a advisory.Advisory) bool { return a.Artifact.Type == kind }) ||
				(record.Withdrawn || !kind.IsOfImages()) && slices.ContainsFunc(stored, func(a dep.Artifact) bool { return a.Type == kind }) {
				update.Records = append(update.Records, record)
			}
		}
		if len(update.Records) > 0 {
			err = errors.Join(err, db.UpdateAdvisories(ctx, update))
		}
	}
	return err
}

// recordAndAliases gives what it could get even with an error.
func recordAndAliases(ctx context.Context, source Source, id string) (map[string]advisory.Record, error) {
	const mostAliases = 32
	first, firstErr := source.Record(ctx, id)
	ids := first.Aliases
	if elsewhere, ok := errors.AsType[advisory.FiledUnderError](firstErr); ok {
		ids = elsewhere.IDs
	} else if firstErr != nil {
		return nil, firstErr
	}
	got, err := download(ctx, ids[:min(len(ids), mostAliases)], source.Record)
	if firstErr == nil {
		got.records[first.ID] = first
	}
	if len(got.records) == 0 {
		return nil, cmp.Or(err, firstErr)
	}
	return got.records, err
}
