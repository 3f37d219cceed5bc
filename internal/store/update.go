package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// Update replaces the files that were read, drops those that are gone, and derives
// the repository's other rows from what link makes of the result, all in one transaction.
func (s *Store) Update(ctx context.Context, repo Repository, read []dep.File, gone []string, link func([]dep.File) dep.Inventory) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		id, err := upsertRepository(ctx, tx, repo)
		if err != nil {
			return err
		}
		before, err := readFiles(ctx, tx, id)
		if err != nil {
			return err
		}
		read = dep.Inherit(read, before)
		after := dep.Merge(before, read, gone)
		if err := errors.Join(writeFiles(ctx, tx, id, read, gone), replaceCarried(ctx, tx, id, before, after)); err != nil {
			return err
		}
		return replaceDerived(ctx, tx, id, after, link(after))
	})
}

func upsertRepository(ctx context.Context, db querier, repo Repository) (id int64, err error) {
	err = db.QueryRowContext(ctx, `INSERT INTO repositories (identity, name, folder, indexed_at) VALUES (?, ?, ?, ?)
		ON CONFLICT (identity) DO UPDATE SET name = excluded.name, folder = excluded.folder, indexed_at = excluded.indexed_at
		RETURNING id`, repo.Identity, repo.Name, repo.Folder, repo.IndexedAt.Unix()).Scan(&id)
	return id, err
}

func replaceDerived(ctx context.Context, tx *sql.Tx, id int64, files []dep.File, inventory dep.Inventory) error {
	repo := dep.Repository{Files: files}
	_, err := tx.ExecContext(ctx, `DELETE FROM gaps WHERE repository = ?1;
		DELETE FROM private_names WHERE repository = ?1; UPDATE repositories SET packages = ?2 WHERE id = ?1`, id, lockedCount(files))
	if err != nil {
		return err
	}
	return errors.Join(
		deleteReferences(ctx, tx, id), insertReferences(ctx, tx, id, inventory.References),
		replacePublications(ctx, tx, id, inventory.Publishes),
		execEach(ctx, tx, "INSERT INTO gaps VALUES (?, ?, ?, ?, ?, ?)", inventory.Gaps, func(_ int, gap report.Gap) []any {
			return []any{id, gap.At.File, gap.At.Line, gap.Reason, gap.Decisive, dep.IsUnreadable(gap)}
		}),
		execEach(ctx, tx, "INSERT OR IGNORE INTO private_names VALUES (?, ?, ?)", repo.PrivateNames(), func(_ int, a dep.Artifact) []any {
			return []any{id, a.Type, a.Name}
		}),
	)
}

func lockedCount(files []dep.File) (count int) {
	for _, file := range files {
		if file.Lock != nil {
			count += len(file.Lock.Packages)
		}
	}
	return count
}
