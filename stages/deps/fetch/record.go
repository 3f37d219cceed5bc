package fetch

import (
	"context"
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/store"
)

// Record stores the record with an id, and those of its aliases, since a CVE's own names no package.
// It makes no name count as looked up.
func Record(ctx context.Context, db *store.Store, source Source, id string) error {
	const mostAliases = 32
	first, err := source.Record(ctx, id)
	if err != nil {
		return err
	}
	aliases, err := download(ctx, first.Aliases[:min(len(first.Aliases), mostAliases)], source.Record)
	aliases.records[first.ID] = first
	stored, storedErr := db.NamedBy(ctx, id)
	err = errors.Join(err, storedErr)
	for _, kind := range dep.Types() {
		update := store.AdvisoryUpdate{Type: kind}
		for _, record := range aliases.records {
			// One that has been withdrawn says nothing of any type, and replaces what it said before.
			if slices.ContainsFunc(record.Advisories, func(a advisory.Advisory) bool { return a.Artifact.Type == kind }) ||
				slices.ContainsFunc(stored, func(a dep.Artifact) bool { return a.Type == kind }) {
				update.Records = append(update.Records, record)
			}
		}
		if len(update.Records) > 0 {
			err = errors.Join(err, db.UpdateAdvisories(ctx, update))
		}
	}
	return err
}
