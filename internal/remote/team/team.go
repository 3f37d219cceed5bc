// Package team keeps a team's snapshots, one row for each repository, in PostgreSQL or in a SQLite file.
// Both take the same statements. Each write is one statement, so a writer that dies leaves no half of anything.
package team

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/share"
)

const table = "blastradius_snapshots"

const schema = `CREATE TABLE IF NOT EXISTS ` + table + ` (
	identity     TEXT PRIMARY KEY,
	revision     BIGINT NOT NULL,
	format       INTEGER NOT NULL,
	name         TEXT NOT NULL,
	commit_id    TEXT NOT NULL,
	committed_at BIGINT NOT NULL,
	read_at      BIGINT NOT NULL,
	live         BOOLEAN NOT NULL,
	listing      TEXT NOT NULL,
	readers      INTEGER NOT NULL,
	exclusions   TEXT NOT NULL,
	snapshot     BYTEA
)`

const headColumns = "identity, name, commit_id, committed_at, read_at, live, listing, readers, exclusions, format, revision"

// Index is an open target. It is safe for concurrent use, and no error of its holds a password.
type Index struct {
	target
	db *sql.DB
}

// Open reaches a file, or a postgres:// URL. Only with create does it need the right to write.
func Open(ctx context.Context, address string, create bool) (*Index, error) {
	t, db, err := connect(address, create)
	if err != nil {
		return nil, err
	}
	index := &Index{t, db}
	if err := index.prepare(ctx, create); err != nil {
		return nil, errors.Join(index.explain(err), db.Close())
	}
	return index, nil
}

func (x *Index) prepare(ctx context.Context, create bool) error {
	ctx, cancel := x.bounded(ctx)
	defer cancel()
	var ours, foreign bool
	err := x.db.QueryRowContext(ctx, x.survey).Scan(&ours, &foreign)
	switch {
	case err != nil || ours:
		return err
	case foreign:
		return errors.New("it is another program's database: name another file")
	case !create:
		return errNothingPushed
	}
	// In PostgreSQL, the second of two that create a table at once fails although it exists by then.
	if _, err = x.db.ExecContext(ctx, schema); err != nil {
		_, err = x.db.ExecContext(ctx, schema)
	}
	return err
}

var errNothingPushed = errors.New("nothing has been pushed there: run `blastradius team push` first")

// Close releases the target.
func (x *Index) Close() error { return x.db.Close() }

// Heads lists the row of every repository without its snapshot, by identity.
func (x *Index) Heads(ctx context.Context) ([]share.Row, error) { return x.heads(ctx, "NOT LIKE") }

// ImageHeads is Heads for the images. They share the table, which the role that pushes may not be able to add to.
func (x *Index) ImageHeads(ctx context.Context) ([]share.Row, error) { return x.heads(ctx, "LIKE") }

func (x *Index) heads(ctx context.Context, operator string) (heads []share.Row, err error) {
	ctx, cancel := x.bounded(ctx)
	defer cancel()
	rows, err := x.db.QueryContext(ctx, "SELECT "+headColumns+" FROM "+table+" WHERE identity "+operator+" $1 ORDER BY identity", share.ImagePrefix+"%")
	if err != nil {
		return nil, x.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		held, err := scanHeld(rows.Scan)
		if err != nil {
			return nil, x.explain(err)
		}
		heads = append(heads, held)
	}
	return heads, x.explain(rows.Err())
}

// Get reads one row and its snapshot together.
func (x *Index) Get(ctx context.Context, identity string) (held share.Row, snapshot []byte, err error) {
	ctx, cancel := x.bounded(ctx)
	defer cancel()
	row := x.db.QueryRowContext(ctx, "SELECT "+headColumns+", snapshot FROM "+table+" WHERE identity = $1", identity)
	held, err = scanHeld(row.Scan, &snapshot)
	return held, snapshot, x.explain(err)
}

func scanHeld(scan func(...any) error, more ...any) (held share.Row, err error) {
	var committedAt, readAt int64
	var format int
	var listing string
	err = scan(append([]any{
		&held.Identity, &held.Name, &held.Commit, &committedAt, &readAt, &held.Live, &listing, &held.Readers, &held.Filter, &format, &held.Revision,
	}, more...)...)
	held.CommittedAt, held.ReadAt = time.Unix(committedAt, 0), time.UnixMicro(readAt)
	held.Listing, held.Lapse = splitListing(listing)
	if format > share.Format {
		return held, fmt.Errorf("a newer blastradius wrote it (format %d; this one reads up to %d): upgrade blastradius", format, share.Format)
	}
	return held, err
}

// joinListing puts a lapse on a second line of the listing column, as "CAUSE MICROSECONDS".
// A column of its own would need ALTER TABLE, which the role that pushes may not run.
func joinListing(head share.Head) string {
	if head.Lapse.Cause == "" {
		return head.Listing
	}
	return fmt.Sprintf("%s\n%s %d", head.Listing, head.Lapse.Cause, head.Lapse.Since.UnixMicro())
}

func splitListing(column string) (string, share.Lapse) {
	listing, line, _ := strings.Cut(column, "\n")
	var cause string
	var since int64
	if _, err := fmt.Sscan(line, &cause, &since); err != nil {
		return listing, share.Lapse{}
	}
	return listing, share.Lapse{Cause: share.Cause(cause), Since: time.UnixMicro(since)}
}

// Put replaces the row that had this revision, or with 0 adds one. Otherwise it returns share.ErrOvertaken.
func (x *Index) Put(ctx context.Context, head share.Head, snapshot []byte, revision int64) error {
	return x.write(ctx, `INSERT INTO `+table+` (`+headColumns+`, snapshot) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
		ON CONFLICT (identity) DO UPDATE SET (name, commit_id, committed_at, read_at, live, listing, readers, exclusions, format, revision, snapshot)
			= ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, excluded.snapshot)
		WHERE `+table+`.revision = excluded.revision - 1`,
		head.Identity, head.Name, head.Commit, head.CommittedAt.Unix(), head.ReadAt.UnixMicro(), head.Live, joinListing(head), head.Readers, head.Filter,
		share.Format, revision+1, snapshot)
}

// Renew is Put for a later look at the same commit, and leaves the snapshot where it is.
func (x *Index) Renew(ctx context.Context, head share.Head, revision int64) error {
	return x.write(ctx, "UPDATE "+table+" SET read_at = $1, live = $2, listing = $3, revision = revision + 1 WHERE identity = $4 AND revision = $5",
		head.ReadAt.UnixMicro(), head.Live, joinListing(head), head.Identity, revision)
}

func (x *Index) write(ctx context.Context, statement string, args ...any) error {
	ctx, cancel := x.bounded(ctx)
	defer cancel()
	result, err := x.db.ExecContext(ctx, statement, args...)
	if err != nil {
		return x.explain(err)
	}
	if changed, err := result.RowsAffected(); err != nil || changed > 0 {
		return x.explain(err)
	}
	return share.ErrOvertaken
}
