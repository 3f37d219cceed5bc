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
		inventory := link(after)
		return errors.Join(
			writeFiles(ctx, tx, id, read, gone), replacePins(ctx, tx, id, len(before) == 0, inventory), replaceDerived(ctx, tx, id, after, inventory),
		)
	})
}

// Replace is Update for all of a repository's files at once.
func (s *Store) Replace(ctx context.Context, repo Repository, files []dep.File, inventory dep.Inventory) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		id, err := upsertRepository(ctx, tx, repo)
		if err != nil {
			return err
		}
		gone, err := collect(ctx, tx, column[string], "DELETE FROM files WHERE repository = ? RETURNING path", id)
		if err != nil {
			return err
		}
		return errors.Join(
			writeFiles(ctx, tx, id, files, nil), replacePins(ctx, tx, id, len(gone) == 0, inventory), replaceDerived(ctx, tx, id, files, inventory),
		)
	})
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

func replacePins(ctx context.Context, tx *sql.Tx, id int64, isNew bool, inventory dep.Inventory) error {
	artifacts := make([]dep.Artifact, 0, len(inventory.Pins)+len(inventory.References))
	for i := range inventory.Pins {
		artifacts = append(artifacts, inventory.Pins[i].Artifact)
	}
	for _, ref := range inventory.References {
		artifacts = append(artifacts, ref.Artifact)
	}
	ids, err := addArtifacts(ctx, tx, artifacts)
	if err != nil {
		return err
	}
	pins, pinned := make(map[carried]bool, len(inventory.Pins)), map[int64]bool{}
	for i := range inventory.Pins {
		pin := carriedOf(inventory.Pins[i].Reference, ids)
		pins[pin], pinned[pin.artifact] = true, true
	}
	// An override may have locked another package in the place of the one that a manifest names.
	for _, ref := range inventory.References {
		if pin := carriedOf(ref, ids); !pinned[pin.artifact] {
			pins[pin] = true
		}
	}
	return errors.Join(deleteReferences(ctx, tx, id), replaceCarried(ctx, tx, id, isNew, pins), insertReferences(ctx, tx, id, inventory.References, ids))
}

func replaceDerived(ctx context.Context, tx *sql.Tx, id int64, files []dep.File, inventory dep.Inventory) error {
	repo := dep.Repository{Files: files}
	// A counter would give the same revision again, with the same id, to a repository that is forgotten and indexed anew.
	_, err := tx.ExecContext(ctx, `DELETE FROM gaps WHERE repository = ?1;
		DELETE FROM private_names WHERE repository = ?1; UPDATE repositories SET packages = ?2, revision = random() WHERE id = ?1`, id, lockedCount(files))
	if err != nil {
		return err
	}
	return errors.Join(
		replacePublications(ctx, tx, id, inventory.Publishes),
		execEach(ctx, tx, "INSERT INTO gaps VALUES (?, ?, ?, ?, ?, ?, ?)", inventory.Gaps, func(_ int, gap report.Gap) []any {
			return []any{id, gap.At.File, gap.At.Line, gap.Reason, gap.Decisive, gap.Kind, gap.Types}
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
