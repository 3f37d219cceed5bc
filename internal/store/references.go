package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/blastradius/blastradius/internal/dep"
)

func insertReferences(ctx context.Context, tx *sql.Tx, repository int64, refs []dep.Reference) error {
	artifacts := make([]dep.Artifact, len(refs))
	for i, ref := range refs {
		artifacts[i] = ref.Artifact
	}
	ids, err := artifactIDs(ctx, tx, artifacts)
	if err != nil {
		return err
	}
	return execEach(ctx, tx, "INSERT INTO refs VALUES (?, ?, ?, ?, ?)", refs, func(position int, ref dep.Reference) []any {
		return []any{ids[ref.Canonical()], repository, position, ref.File, encoded{ref}}
	})
}

func (s *Store) uses(ctx context.Context, where string, args ...any) ([]dep.Use, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, use *dep.Use) error {
		var blob sql.RawBytes
		return errors.Join(rows.Scan(&use.Repository, &use.File, &blob), factsDecoder().Unmarshal(blob, &use.Reference))
	}, `SELECT `+label+` AS label, refs.file, refs.reference FROM refs JOIN repositories r ON r.id = refs.repository
		WHERE `+where+` ORDER BY label, refs.position`, args...)
}

// Uses lists the direct references to the artifacts, by repository, file and line.
func (s *Store) Uses(ctx context.Context, artifacts []dep.Artifact) ([]dep.Use, error) {
	ids, err := artifactIDs(ctx, s.db, artifacts)
	if err != nil {
		return nil, err
	}
	return s.uses(ctx, "refs.artifact IN (SELECT value FROM json_each(?))", idList(ids))
}

// SharedUses lists the direct references to every artifact that at least so many repositories name.
func (s *Store) SharedUses(ctx context.Context, repositories int) ([]dep.Use, error) {
	return s.uses(ctx, "refs.artifact IN (SELECT artifact FROM refs GROUP BY artifact HAVING count(DISTINCT repository) >= ?)", repositories)
}
