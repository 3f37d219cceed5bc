package fetch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/store"
)

const (
	// wholeEvery bounds how long a removed record lingers, since the list of changes does not show removals.
	wholeEvery = 7 * day
	// exportLag is how long a record may take to reach the bulk download after its modified time.
	exportLag = day
	// maxChanges is where the archive becomes quicker than the records one by one.
	maxChanges = 2000
)

// Sync takes each type's whole archive at first and once a week, and in between only what changed. It sends no name.
// An ecosystem that fails keeps what it had, and the others are loaded and returned beside the error.
// A mirror may hold only some ecosystems: one that it lacks, and that was never stored, is absent and no failure.
func Sync(ctx context.Context, db *store.Store, source Source, types []ecosystem.Type, now time.Time) (loaded []Loaded, absent []string, err error) {
	loaded, err = loadEach(ctx, db, types, func(t ecosystem.Type) error {
		before, bulkErr := db.Bulk(ctx, t)
		err := cmp.Or(bulkErr, syncer{db, source, t, now}.run(ctx))
		if errors.Is(err, advisory.ErrNotFound) && before.AsOf.IsZero() && len(absent)+1 < len(types) {
			absent = append(absent, t.OSV())
			return nil
		}
		return err
	})
	return slices.DeleteFunc(loaded, func(one Loaded) bool { return slices.Contains(absent, one.Ecosystem) }), absent, err
}

type syncer struct {
	db     *store.Store
	source Source
	kind   ecosystem.Type
	now    time.Time
}

func (s syncer) run(ctx context.Context) error {
	bulk, err := s.db.Bulk(ctx, s.kind)
	if err != nil {
		return err
	}
	if bulk.Reader < advisory.ReaderVersion || !within(bulk.DownloadedAt, wholeEvery, s.now) || bulk.Newest.After(s.now.Add(exportLag)) {
		return s.whole(ctx)
	}
	ids, newest, err := s.changed(ctx, bulk.Newest)
	if err != nil {
		return err
	}
	if len(ids) > maxChanges {
		return s.whole(ctx)
	}
	got, err := download(ctx, ids, func(ctx context.Context, id string) (advisory.Record, error) {
		return s.source.BulkRecord(ctx, s.kind, id)
	})
	if err != nil {
		return err
	}
	if len(got.missing) > 0 { // A mirror may keep only the archives.
		return s.whole(ctx)
	}
	bulk.AsOf, bulk.Newest = s.now, newest
	return s.db.UpdateAdvisories(ctx, store.AdvisoryUpdate{Type: s.kind, Records: slices.Collect(maps.Values(got.records)), Bulk: &bulk})
}

// changed lists the records that the store lacks in their present revision, and moves newest on.
func (s syncer) changed(ctx context.Context, newest time.Time) ([]string, time.Time, error) {
	changes, err := s.source.Changes(ctx, s.kind, newest.Add(-exportLag))
	if err != nil {
		return nil, newest, err
	}
	stored, err := s.db.Stamps(ctx, s.kind, lists.Map(changes, func(change advisory.Stamp) string { return change.ID }))
	var ids []string
	for _, change := range changes {
		newest = later(newest, change.Modified)
		if lacks(stored, change) {
			ids = append(ids, change.ID)
		}
	}
	return ids, newest, err
}

// whole replaces the type's records with those of the archive.
func (s syncer) whole(ctx context.Context) error {
	file, err := os.CreateTemp("", "blastradius-*.zip")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := s.source.Archive(ctx, s.kind, file); err != nil {
		return err
	}
	files, err := archiveFiles(file)
	if err != nil {
		return err
	}
	return withSnapshot(ctx, s.db, s.kind, files, func(data snapshot) error {
		bulk := &store.Bulk{AsOf: s.now, Newest: data.newest, DownloadedAt: s.now, Reader: advisory.ReaderVersion}
		return data.Commit(ctx, bulk, later(data.newest, s.now.Add(-exportLag)))
	})
}
