package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/blastradius/blastradius/internal/dep"
)

func insertPublications(ctx context.Context, tx *sql.Tx, repository int64, published []dep.Publication) error {
	return execEach(ctx, tx, "INSERT INTO publications VALUES (?, ?, ?, ?, ?)", published, func(position int, p dep.Publication) []any {
		return []any{repository, position, p.Canonical().Name, p.Type, encoded{p}}
	})
}

// Publications lists what a repository produces.
func (s *Store) Publications(ctx context.Context, repository int64) ([]dep.Publication, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, p *dep.Publication) error {
		var blob sql.RawBytes
		return errors.Join(rows.Scan(&blob), dep.Decode(blob, p))
	}, "SELECT publication FROM publications WHERE repository = ? ORDER BY position", repository)
}

// Producers lists the repositories that publish an artifact.
func (s *Store) Producers(ctx context.Context, artifact dep.Artifact) ([]Repository, error) {
	return s.repositories(ctx, "r.id IN (SELECT repository FROM publications WHERE name = ? AND type = ?)", artifact.Canonical().Name, artifact.Type)
}
