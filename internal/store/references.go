package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/version"
)

// referenceRow is a direct reference in its stored form. Its artifact is canonical.
type referenceRow struct {
	artifact  dep.Artifact
	pinning   version.Pinning
	wanted    version.Wanted
	file      string
	reference []byte
}

func referenceRows(refs []dep.Reference) ([]referenceRow, error) {
	rows := make([]referenceRow, len(refs))
	for i, ref := range refs {
		stored, err := cbor.Marshal(ref)
		if err != nil {
			return nil, err
		}
		rows[i] = referenceRow{ref.Canonical(), ref.Pinning(), ref.Wanted(), ref.File, stored}
	}
	return rows, nil
}

func insertReferences(ctx context.Context, tx *sql.Tx, repository int64, refs []referenceRow, ids map[dep.Artifact]int64) error {
	err := execEach(ctx, tx, "INSERT INTO refs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", refs, func(position int, ref referenceRow) []any {
		return []any{ids[ref.artifact], int64(ref.pinning), repository, position, ref.wanted.Text, ref.wanted.Open, ref.file, ref.reference}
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

// SharedArtifact is one that several repositories refer to directly.
type SharedArtifact struct {
	dep.Artifact
	id int64
}

// Shared lists the artifacts that at least so many repositories refer to directly.
func (s *Store) Shared(ctx context.Context, repositories int) ([]SharedArtifact, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, a *SharedArtifact) error {
		return rows.Scan(&a.id, &a.Type, &a.Name)
	}, "SELECT id, type, name FROM artifacts WHERE consumers >= ?", max(repositories, 1))
}

// SharedUses is Uses for one artifact among many. The caller has the repositories' labels, which spares a join for each row.
func (s *Store) SharedUses(ctx context.Context, artifact SharedArtifact, labels map[int64]string) ([]dep.Use, error) {
	seen := map[string]string{}
	uses, err := collect(context.WithoutCancel(ctx), s.db, func(rows *sql.Rows, use *dep.Use) error {
		var blob sql.RawBytes
		err := errors.Join(rows.Scan(&use.Indexed, &use.File, &blob), dep.Decode(blob, &use.Reference))
		use.Repository = labels[use.Indexed]
		// Findings keep these texts, and most are the same in every repository.
		for _, text := range []*string{(*string)(&use.Type), &use.Name, &use.Spec, &use.Resolved, &use.File} {
			*text = cmp.Or(seen[*text], *text)
			seen[*text] = *text
		}
		return err
	}, "SELECT repository, file, reference FROM refs WHERE artifact = ?", artifact.id)
	slices.SortStableFunc(uses, func(a, b dep.Use) int {
		return cmp.Or(cmp.Compare(a.Repository, b.Repository), cmp.Compare(a.File, b.File), cmp.Compare(a.Span.Line, b.Span.Line))
	})
	return uses, err
}
