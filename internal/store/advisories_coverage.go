package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// Lookup is OSV's whole answer for one spelling of a canonical name.
type Lookup struct {
	Spelling, Name string
	At             time.Time
}

// Bulk is coverage of every name of a type. The zero value is none.
type Bulk struct {
	AsOf time.Time
	// Newest is the time of the latest record in the data, from which a sync goes on.
	Newest time.Time
	// DownloadedAt is when a sync last took the whole archive; zero when the data was imported.
	DownloadedAt time.Time
	// Reader is the advisory.ReaderVersion that read the whole archive.
	Reader int
}

// Bulk gives a type's bulk coverage.
func (s *Store) Bulk(ctx context.Context, t ecosystem.Type) (Bulk, error) {
	var b Bulk
	err := s.db.QueryRowContext(ctx, "SELECT as_of, newest, downloaded_at, reader FROM bulk WHERE type = ?", t).
		Scan(instant{&b.AsOf}, instant{&b.Newest}, instant{&b.DownloadedAt}, &b.Reader)
	if errors.Is(err, sql.ErrNoRows) {
		return Bulk{}, nil
	}
	return b, err
}

// Lookups says when each of the spellings was last looked up, and leaves out those that never were.
func (s *Store) Lookups(ctx context.Context, t ecosystem.Type, spellings []string) (map[string]time.Time, error) {
	// The EXISTS is decided once, which spares a store that has only bulk data the whole list.
	return s.times(ctx, `SELECT l.spelling, l.at FROM json_each(?2) j CROSS JOIN lookups l ON l.type = ?1 AND l.spelling = j.value
		LIMIT CASE WHEN EXISTS (SELECT 1 FROM lookups WHERE type = ?1) THEN -1 ELSE 0 END`, t, jsonList(spellings))
}

// AdvisoryCoverage describes each ecosystem that the store knows anything of.
func (s *Store) AdvisoryCoverage(ctx context.Context) ([]report.Coverage, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, c *report.Coverage) error {
		var t ecosystem.Type
		err := rows.Scan(&t, &c.Records, instant{&c.AsOf}, &c.Names)
		c.Ecosystem = t.OSV()
		return err
	}, `SELECT t.type, (SELECT count(DISTINCT id) FROM advisories WHERE type = t.type AND name <> ''),
			coalesce((SELECT as_of FROM bulk WHERE type = t.type), ?), (SELECT count(DISTINCT name) FROM lookups WHERE type = t.type)
		FROM (SELECT type FROM bulk UNION SELECT type FROM lookups
			UNION SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM advisories WHERE type = value)) t
		ORDER BY t.type`, time.Time{}.UnixMicro(), jsonList(ecosystem.Covered()))
}

// ForgetLookups removes the lookups of unwanted artifacts, and the records that only they brought.
// Where bulk data covers a type its records stay, since they stand for every name alike.
func (s *Store) ForgetLookups(ctx context.Context, unwanted func(dep.Artifact) bool) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		type asked struct {
			dep.Artifact
			spelling string
		}
		all, err := collect(ctx, tx, func(rows *sql.Rows, a *asked) error {
			return rows.Scan(&a.Type, &a.Name, &a.spelling)
		}, "SELECT type, name, spelling FROM lookups")
		if err != nil {
			return err
		}
		gone := slices.DeleteFunc(all, func(a asked) bool {
			return !unwanted(a.Artifact) && !unwanted(dep.Artifact{Type: a.Type, Name: a.spelling})
		})
		err = execEach(ctx, tx, "DELETE FROM lookups WHERE type = ? AND name = ?", gone,
			func(_ int, a asked) []any { return []any{a.Type, a.Name} })
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM advisories
			WHERE type NOT IN (SELECT type FROM bulk) AND (type, name) NOT IN (SELECT type, name FROM lookups);
			DELETE FROM aliases WHERE (type, id) NOT IN (SELECT type, id FROM advisories)`)
		return err
	})
}

func writeLookups(ctx context.Context, tx *sql.Tx, t ecosystem.Type, lookups []Lookup) error {
	return execEach(ctx, tx, "INSERT OR REPLACE INTO lookups VALUES (?, ?, ?, ?)", lookups,
		func(_ int, l Lookup) []any { return []any{t, l.Spelling, l.Name, l.At.UnixMicro()} })
}

func writeBulk(ctx context.Context, tx *sql.Tx, t ecosystem.Type, b *Bulk) error {
	if b == nil {
		return nil
	}
	_, err := tx.ExecContext(ctx, `INSERT OR REPLACE INTO bulk VALUES (?1, ?2, ?3, ?4, ?5); DELETE FROM lookups WHERE type = ?1 AND at <= ?2`,
		t, b.AsOf.UnixMicro(), b.Newest.UnixMicro(), b.DownloadedAt.UnixMicro(), b.Reader)
	return err
}
