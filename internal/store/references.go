package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/blastradius/blastradius/internal/dep"
)

func insertReferences(ctx context.Context, tx *sql.Tx, repository int64, refs []dep.Reference, ids map[dep.Artifact]int64) error {
	err := execEach(ctx, tx, "INSERT INTO refs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", refs, func(position int, ref dep.Reference) []any {
		held := ref.Wanted()
		return []any{ids[ref.Canonical()], int64(ref.Pinning()), repository, position, held.Text, held.Open, ref.File, encoded{ref}}
	})
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE artifacts SET consumers = consumers + 1 WHERE id IN (SELECT artifact FROM refs WHERE repository = ?1);
		INSERT INTO versions SELECT DISTINCT artifact, version, open, 1 FROM refs WHERE repository = ?1
			ON CONFLICT DO UPDATE SET repositories = repositories + 1`, repository)
	return err
}

func deleteReferences(ctx context.Context, tx *sql.Tx, repository int64) error {
	const held = "(artifact, version, open) IN (SELECT artifact, version, open FROM refs WHERE repository = ?1)"
	_, err := tx.ExecContext(ctx, `UPDATE artifacts SET consumers = consumers - 1 WHERE id IN (SELECT artifact FROM refs WHERE repository = ?1);
		DELETE FROM versions WHERE repositories = 1 AND `+held+`;
		UPDATE versions SET repositories = repositories - 1 WHERE `+held+`;
		DELETE FROM refs WHERE repository = ?1`, repository)
	return err
}

func scanUse(rows *sql.Rows, use *dep.Use) error {
	var blob sql.RawBytes
	return errors.Join(rows.Scan(&use.Repository, &use.Indexed, &use.File, &blob), dep.Decode(blob, &use.Reference))
}

func (s *Store) uses(ctx context.Context, where string, args ...any) ([]dep.Use, error) {
	return collect(ctx, s.db, scanUse, `SELECT `+label+` AS label, r.id, refs.file, refs.reference
		FROM refs CROSS JOIN repositories r ON r.id = refs.repository WHERE `+where+` ORDER BY label, refs.position`, args...)
}

// Uses lists the direct references to the artifacts, by repository, file and line.
func (s *Store) Uses(ctx context.Context, artifacts []dep.Artifact) ([]dep.Use, error) {
	ids, err := artifactIDs(ctx, s.db, artifacts)
	if err != nil {
		return nil, err
	}
	return s.uses(ctx, "refs.artifact IN (SELECT value FROM json_each(?))", idList(ids))
}

// UsesIn is Uses for some repositories, and takes no longer as the others grow in number.
func (s *Store) UsesIn(ctx context.Context, artifacts []dep.Artifact, repositories []int64) ([]dep.Use, error) {
	ids, err := artifactIDs(ctx, s.db, artifacts)
	if err != nil {
		return nil, err
	}
	return s.uses(ctx, "+refs.artifact IN (SELECT value FROM json_each(?)) AND refs.repository IN (SELECT value FROM json_each(?))", idList(ids), jsonList(repositories))
}

// Shared lists the artifacts that at least so many repositories refer to directly.
func (s *Store) Shared(ctx context.Context, repositories int) ([]dep.Artifact, error) {
	return collect(ctx, s.db, scanArtifact, "SELECT type, name FROM artifacts WHERE consumers >= ?", max(repositories, 1))
}
