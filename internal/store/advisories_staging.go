package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
)

// Staging collects one type's bulk data in a temporary table. An archive of any size then
// takes little memory, and the index is not locked while it is being read.
type Staging struct {
	conn *sql.Conn
	kind ecosystem.Type
	// added counts the records so far. It tells two revisions of one id apart.
	added int
}

// StageAdvisories starts an empty staging. The caller must close it.
func (s *Store) StageAdvisories(ctx context.Context, t ecosystem.Type) (*Staging, error) {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	_, err = conn.ExecContext(ctx, "CREATE TEMP TABLE staged (record INTEGER, id TEXT, modified INTEGER, name TEXT, aliases TEXT, body BLOB)")
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &Staging{conn: conn, kind: t}, nil
}

// Close drops the temporary table.
func (s *Staging) Close(ctx context.Context) error {
	_, err := s.conn.ExecContext(context.WithoutCancel(ctx), "DROP TABLE temp.staged")
	return errors.Join(err, s.conn.Close())
}

// Add stages some records. Of several with one id, the one that was modified last will count.
func (s *Staging) Add(ctx context.Context, records []advisory.Record) error {
	var rows [][]any
	for _, record := range records {
		s.added++
		aliases := jsonList(lists.Map(record.Aliases, strings.ToUpper))
		for _, row := range appendRows(nil, s.kind, &record) {
			rows = append(rows, []any{s.added, record.ID, record.Modified.UnixMicro(), row.name, aliases, encoded{row.body}})
		}
	}
	// A transaction of database/sql would take the index's write lock. A savepoint locks only the temporary file.
	if _, err := s.conn.ExecContext(ctx, "SAVEPOINT staging"); err != nil {
		return err
	}
	err := execEach(ctx, s.conn, "INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?)", rows, func(_ int, row []any) []any { return row })
	_, releaseErr := s.conn.ExecContext(context.WithoutCancel(ctx), "RELEASE staging")
	return errors.Join(err, releaseErr)
}

// Commit stores the staged records, except where a later revision is stored, in one transaction.
//
// A bulk that is not nil says that they are all the records that existed at madeAt. It becomes the type's coverage,
// and the other stored records are dropped, unless they were modified or listed by a lookup after madeAt.
func (s *Staging) Commit(ctx context.Context, bulk *Bulk, madeAt time.Time) error {
	tx, err := s.conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It has nothing to undo after Commit, and otherwise the first error matters.
	if _, err := tx.ExecContext(ctx, commitStaged, s.kind, bulk != nil, madeAt.UnixMicro(), advisory.ReaderVersion); err != nil {
		return err
	}
	if err := writeBulk(ctx, tx, s.kind, bulk); err != nil {
		return err
	}
	return tx.Commit()
}

// commitStaged takes the type, whether the data is whole, when it was made, and the reader's version.
const commitStaged = `
	CREATE TEMP TABLE latest (id TEXT PRIMARY KEY, modified INTEGER, record INTEGER) WITHOUT ROWID;
	INSERT INTO latest SELECT id, max(modified), record FROM staged GROUP BY id;

	DELETE FROM advisories WHERE ?2 AND type = ?1 AND modified <= ?3 AND id NOT IN (SELECT id FROM latest) AND id NOT IN (
		SELECT a.id FROM lookups l CROSS JOIN advisories a ON a.type = l.type AND a.name = l.name WHERE l.type = ?1 AND l.at > ?3);
	DELETE FROM latest WHERE EXISTS (SELECT 1 FROM advisories a WHERE a.type = ?1 AND a.id = latest.id AND a.modified > latest.modified);
	DELETE FROM advisories WHERE type = ?1 AND id IN (SELECT id FROM latest);

	INSERT INTO advisories SELECT ?1, name, id, s.modified, body, ?4 FROM staged s CROSS JOIN latest USING (id, record) ORDER BY name, id;
	INSERT OR IGNORE INTO aliases SELECT j.value, ?1, s.id FROM staged s CROSS JOIN latest USING (id, record) CROSS JOIN json_each(s.aliases) j
		WHERE s.aliases <> '[]' AND s.name <> '';
	DROP TABLE temp.latest`
