package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// writeAll writes each repository's files, and derives its other rows from them.
func (s *Store) writeAll(ctx context.Context, changes []*prepared) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		var artifacts []dep.Artifact
		for i, change := range changes {
			current, err := change.current(ctx, tx)
			if err != nil {
				return err
			}
			changes[i] = current
			for _, pin := range current.pins {
				artifacts = append(artifacts, pin.Artifact)
			}
		}
		ids, err := addArtifacts(ctx, tx, artifacts)
		if err != nil {
			return err
		}
		carriers := newCarrierChanges()
		for _, change := range changes {
			if err := change.write(ctx, tx, ids, carriers); err != nil {
				return fmt.Errorf("%s: %w", change.Repository.Name, err)
			}
		}
		return carriers.write(ctx, tx)
	})
}

// current prepares the change again if another writer has changed the repository since.
func (p *prepared) current(ctx context.Context, tx *sql.Tx) (*prepared, error) {
	id, revision, err := revisionOf(ctx, tx, p.Repository.Identity)
	if err != nil || revision == p.revision && p.isNew == (id == 0) {
		return p, err
	}
	return prepare(ctx, tx, p.Change)
}

func (p *prepared) write(ctx context.Context, tx *sql.Tx, ids map[dep.Artifact]int64, carriers *carrierChanges) error {
	id, err := upsertRepository(ctx, tx, p.Repository)
	if err != nil {
		return err
	}
	var had []carried
	if !p.isNew {
		had, err = carriedBy(ctx, tx, id)
		if err := errors.Join(err, p.deleteOld(ctx, tx, id)); err != nil {
			return err
		}
	}
	carriers.replace(id, had, p.pins, ids)
	// A counter would give the same revision again, with the same id, to a repository that is forgotten and indexed anew.
	_, err = tx.ExecContext(ctx, "UPDATE repositories SET packages = ?2, revision = random() WHERE id = ?1", id, p.packages)
	return errors.Join(
		err, p.writeImports(ctx, tx, id),
		writeFiles(ctx, tx, id, p.files), insertReferences(ctx, tx, id, p.refs, ids), insertPublications(ctx, tx, id, p.published),
		execEach(ctx, tx, "INSERT INTO gaps VALUES (?, ?, ?, ?, ?, ?, ?)", p.gaps, func(_ int, gap report.Gap) []any {
			return []any{id, gap.At.File, gap.At.Line, gap.Reason, gap.Decisive, gap.Kind, gap.Types}
		}),
		execEach(ctx, tx, "INSERT OR IGNORE INTO private_names VALUES (?, ?, ?)", p.private, func(_ int, a dep.Artifact) []any {
			return []any{id, a.Type, a.Name}
		}),
	)
}

func (p *prepared) deleteOld(ctx context.Context, tx *sql.Tx, id int64) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM gaps WHERE repository = ?1; DELETE FROM private_names WHERE repository = ?1;
		DELETE FROM publications WHERE repository = ?1; DELETE FROM files WHERE repository = ?1 AND ?2`, id, p.Whole)
	return errors.Join(err, deleteReferences(ctx, tx, id),
		execEach(ctx, tx, "DELETE FROM files WHERE repository = ? AND path = ?", p.gone, func(_ int, path string) []any { return []any{id, path} }))
}

func upsertRepository(ctx context.Context, db querier, repo Repository) (id int64, err error) {
	const columns = `name, folder, indexed_at, commit_id, committed_at, live, listing, readers, exclusions, team,
		lapse, lapsed_at, edited, newer_commit, newer_at, hidden_types`
	const values = "?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17"
	h, d := repo.Head, repo.Divergence
	err = db.QueryRowContext(ctx, `INSERT INTO repositories (identity, `+columns+`) VALUES (?1, `+values+`)
		ON CONFLICT (identity) DO UPDATE SET (`+columns+`) = (`+values+`) RETURNING id`,
		repo.Identity, repo.Name, repo.Folder, repo.IndexedAt.UnixMicro(), h.Commit, max(h.CommittedAt.Unix(), 0), h.Live, h.Listing, h.Readers, h.Filter, repo.Team,
		h.Lapse.Cause, lapseMicros(h.Lapse), d.Edited, d.Newer, d.NewerAt, d.Hidden,
	).Scan(&id)
	return id, err
}

func lockedCount(files []dep.File) (count int) {
	for _, file := range files {
		if file.Lock != nil {
			count += len(file.Lock.Packages)
		}
	}
	return count
}
