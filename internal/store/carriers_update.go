package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
)

// pinRow is a row of carriers before its artifact, which is canonical, has an id.
type pinRow struct {
	dep.Artifact
	carried
}

func pinRowOf(ref dep.Reference) pinRow {
	row := pinRow{ref.Canonical(), carried{version: ref.InUse(), origin: ref.Origin, subpath: ref.Subpath}}
	if row.version == "" {
		row.version, row.open = ref.Spec, true
	}
	if ref.Name != row.Name {
		row.spelling = ref.Name
	}
	return row
}

func pinRows(inventory dep.Inventory) []pinRow {
	rows := make([]pinRow, len(inventory.Pins))
	pinned := make(map[dep.Artifact]bool, len(inventory.Pins))
	for i := range inventory.Pins {
		rows[i] = pinRowOf(inventory.Pins[i].Reference)
		pinned[rows[i].Artifact] = true
	}
	// An override may have locked another package in the place of the one that a manifest names.
	for _, ref := range inventory.References {
		if !pinned[ref.Canonical()] {
			rows = append(rows, pinRowOf(ref))
		}
	}
	return rows
}

func bitOf(repository int64) (bucket, bit int64) {
	return repository / bucketSize, 1 << (repository % bucketSize)
}

func carriedBy(ctx context.Context, tx *sql.Tx, repository int64) ([]carried, error) {
	bucket, bit := bitOf(repository)
	return collect(ctx, tx, func(rows *sql.Rows, c *carried) error { return rows.Scan(c.fields()...) },
		"SELECT artifact, version, open, origin, spelling, subpath FROM carriers WHERE bucket = ? AND members & ?", bucket, bit)
}

// bucketed is the whole key of a row of carriers.
type bucketed struct {
	bucket int64
	carried
}

// carrierChanges gathers the bits to set and to clear, so that a row which many repositories share is written once.
type carrierChanges struct {
	added, removed map[bucketed]int64
	// dropped are the artifacts that a repository no longer carries in any version.
	dropped []droppedArtifact
}

type droppedArtifact struct{ repository, artifact int64 }

func newCarrierChanges() *carrierChanges {
	return &carrierChanges{added: map[bucketed]int64{}, removed: map[bucketed]int64{}}
}

// replace notes only the difference, since most changes to a lockfile touch few versions.
func (c *carrierChanges) replace(repository int64, had []carried, pins []pinRow, ids map[dep.Artifact]int64) {
	bucket, bit := bitOf(repository)
	isKept := make(map[carried]bool, len(had))
	keptArtifacts := make(map[int64]bool, len(had))
	for _, pin := range had {
		isKept[pin] = false
	}
	for _, row := range pins {
		pin := row.carried
		pin.artifact = ids[row.Artifact]
		if len(had) > 0 {
			keptArtifacts[pin.artifact] = true
		}
		if _, wasThere := isKept[pin]; wasThere {
			isKept[pin] = true
		} else {
			c.added[bucketed{bucket, pin}] |= bit
		}
	}
	for _, pin := range had {
		if !isKept[pin] {
			c.removed[bucketed{bucket, pin}] |= bit
		}
		if !keptArtifacts[pin.artifact] {
			c.dropped = append(c.dropped, droppedArtifact{repository, pin.artifact})
		}
	}
}

// write also forgets each artifact that nothing carries any longer.
func (c *carrierChanges) write(ctx context.Context, tx *sql.Tx) error {
	const key = "(bucket, artifact, version, open, origin, spelling, subpath) = (?1, ?3, ?4, ?5, ?6, ?7, ?8)"
	return errors.Join(
		writeBits(ctx, tx, "INSERT INTO carriers VALUES (?1, ?3, ?4, ?5, ?6, ?7, ?8, ?2) ON CONFLICT DO UPDATE SET members = members | ?2", c.added),
		writeBits(ctx, tx, "UPDATE carriers SET members = members & ~?2 WHERE "+key, c.removed),
		writeBits(ctx, tx, "DELETE FROM carriers WHERE members = 0 AND "+key, c.removed),
		execEach(ctx, tx, "DELETE FROM alerts WHERE repository = ? AND artifact = ?", c.dropped,
			func(_ int, d droppedArtifact) []any { return []any{d.repository, d.artifact} }),
		execEach(ctx, tx, buckets+`DELETE FROM artifacts WHERE id = ?1
			AND NOT EXISTS (SELECT 1 FROM buckets CROSS JOIN carriers c USING (bucket) WHERE c.artifact = ?1)`, c.dropped,
			func(_ int, d droppedArtifact) []any { return []any{d.artifact} }),
	)
}

// writeBits goes in the order of the table, so that each page is visited once.
func writeBits(ctx context.Context, tx *sql.Tx, statement string, bits map[bucketed]int64) error {
	rows := slices.SortedFunc(maps.Keys(bits), func(a, b bucketed) int {
		return cmp.Or(cmp.Compare(a.bucket, b.bucket), cmp.Compare(a.artifact, b.artifact))
	})
	return execEach(ctx, tx, statement, rows, func(_ int, row bucketed) []any { return row.args(row.bucket, bits[row]) })
}
