package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/blastradius/blastradius/internal/ecosystem"
)

// Imports gives the packed importers of a repository that has no checkout; nil if none were stored.
func (s *Store) Imports(ctx context.Context, repository int64) (packed []byte, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT importers FROM imports WHERE repository = ?", repository).Scan(&packed)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return packed, err
}

// writeImports keeps the stored imports through a change to some files, unless a checkout has taken their place.
func (p *prepared) writeImports(ctx context.Context, tx *sql.Tx, id int64) (err error) {
	switch {
	case p.Imports != nil:
		_, err = tx.ExecContext(ctx, "INSERT OR REPLACE INTO imports VALUES (?, ?)", id, p.Imports)
	case !p.isNew && (p.Whole || p.Repository.Folder != ""):
		_, err = tx.ExecContext(ctx, "DELETE FROM imports WHERE repository = ?", id)
	}
	return err
}

// UsersOfType lists the ids of the repositories that refer to any artifact of a type.
func (s *Store) UsersOfType(ctx context.Context, kind ecosystem.Type) ([]int64, error) {
	return collect(ctx, s.db, column[int64], "SELECT DISTINCT repository FROM refs WHERE artifact IN (SELECT id FROM artifacts WHERE type = ?)", kind)
}
