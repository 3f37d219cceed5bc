package store

import (
	"context"
	"database/sql"
	"math/bits"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
)

// bucketSize is how many repositories share a row of carriers: one bit each, short of the sign.
const bucketSize = 63

// buckets lists the number of every bucket, so that a lookup is one seek in each.
const buckets = `WITH RECURSIVE buckets (bucket) AS
	(SELECT 0 UNION ALL SELECT bucket + 1 FROM buckets WHERE bucket < (SELECT max(id) / 63 FROM repositories)) `

// carried is the key of a row of carriers, within its bucket.
type carried struct {
	artifact          int64
	version           string
	open              bool
	origin            dep.Origin
	spelling, subpath string
}

func (c carried) args(first ...any) []any {
	return append(first, c.artifact, c.version, c.open, int64(c.origin), c.spelling, c.subpath)
}

func (c *carried) fields(first ...any) []any {
	return append(first, &c.artifact, &c.version, &c.open, &c.origin, &c.spelling, &c.subpath)
}

// Carried is one pin, and the repositories that have it, directly or only in a lockfile.
type Carried struct {
	// Reference has the version in use as Resolved, or else the spec. It has no place.
	dep.Reference
	Repositories []int64
}

// Carried lists the distinct pins of the artifacts.
func (s *Store) Carried(ctx context.Context, artifacts []dep.Artifact) ([]Carried, error) {
	ids, err := artifactIDs(ctx, s.db, artifacts)
	if err != nil {
		return nil, err
	}
	named := map[int64]dep.Artifact{}
	for artifact, id := range ids {
		named[id] = artifact
	}
	var all []Carried
	position := map[carried]int{}
	_, err = collect(ctx, s.db, func(rows *sql.Rows, _ *struct{}) error {
		var c carried
		var bucket int64
		var members uint64
		err := rows.Scan(c.fields(&bucket, &members)...)
		if _, seen := position[c]; !seen {
			position[c], all = len(all), append(all, Carried{Reference: c.reference(named[c.artifact])})
		}
		for pin := &all[position[c]]; members != 0; members &= members - 1 {
			pin.Repositories = append(pin.Repositories, bucket*bucketSize+int64(bits.TrailingZeros64(members)))
		}
		return err
	}, buckets+`SELECT bucket, members, artifact, version, open, origin, spelling, subpath
		FROM buckets CROSS JOIN json_each(?) j CROSS JOIN carriers c USING (bucket) WHERE c.artifact = j.value`, idList(ids))
	return all, err
}

func (c carried) reference(artifact dep.Artifact) dep.Reference {
	ref := dep.Reference{Artifact: artifact, Resolved: c.version, Origin: c.origin, Subpath: c.subpath}
	if c.open {
		ref.Spec, ref.Resolved = c.version, ""
	}
	if c.spelling != "" {
		ref.Name = c.spelling
	}
	return ref
}

// CarriedNames lists every artifact that a repository carries, once for each origin and spelling, without versions.
func (s *Store) CarriedNames(ctx context.Context) ([]dep.Reference, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, ref *dep.Reference) error {
		return rows.Scan(&ref.Type, &ref.Name, &ref.Origin, &ref.Subpath)
	}, `SELECT a.type, iif(spelling = '', a.name, spelling), origin, subpath
		FROM (SELECT DISTINCT artifact, origin, spelling, subpath FROM carriers) c JOIN artifacts a ON a.id = c.artifact`)
}

// CarriersOf lists the ids of the repositories that have any of the pins, in order.
func CarriersOf(carried []Carried) []int64 {
	var ids []int64
	for _, pin := range carried {
		ids = append(ids, pin.Repositories...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
