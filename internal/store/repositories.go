package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/share"
)

// Repository is one indexed repository.
type Repository struct {
	// ID is 0 before the first Update.
	ID int64
	// Identity is host/owner/name, or a folder; Name is its short form.
	Identity, Name string
	// Label is Name, or Identity where two repositories share a Name.
	Label string
	// Folder is the primary checkout; empty for a repository that came from a forge or a team.
	Folder    string
	IndexedAt time.Time
	// Revision changes whenever its files do.
	Revision int64
	// Head and Team are set only where there is no Folder.
	Head share.Head
	Team string
	// Divergence is set only where there is a Folder.
	Divergence Divergence
}

// Divergence is how a checkout's rows differ from what others know of the repository.
type Divergence struct {
	// Edited says that the dependency files on disk are not those of the default branch.
	Edited bool
	// Newer is a commit that the team or the forge has and the checkout lacks, made at NewerAt in Unix seconds; empty for none.
	Newer   string
	NewerAt int64
	// Hidden lists the types of the pins that Newer has and the rows lack, separated by spaces.
	Hidden string
}

const label = `CASE WHEN EXISTS (SELECT 1 FROM repositories twin WHERE twin.name = r.name AND twin.id <> r.id)
	THEN r.identity ELSE r.name END`

func (s *Store) repositories(ctx context.Context, where string, args ...any) ([]Repository, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, r *Repository) error {
		var indexedAt, committedAt, lapsedAt int64
		h, d := &r.Head, &r.Divergence
		err := rows.Scan(&r.ID, &r.Identity, &r.Name, &r.Label, &r.Folder, &indexedAt, &r.Revision,
			&h.Commit, &committedAt, &h.Live, &h.Listing, &h.Readers, &h.Filter, &r.Team,
			&h.Lapse.Cause, &lapsedAt, &d.Edited, &d.Newer, &d.NewerAt, &d.Hidden)
		h.Lapse.Since = lapseTime(lapsedAt)
		r.IndexedAt = time.UnixMicro(indexedAt)
		if r.Folder == "" {
			h.Identity, h.Name, h.CommittedAt, h.ReadAt = r.Identity, r.Name, time.Unix(committedAt, 0), r.IndexedAt
		}
		return err
	}, `SELECT r.id, r.identity, r.name, `+label+` AS label, r.folder, r.indexed_at, r.revision,
			commit_id, committed_at, live, listing, readers, exclusions, team, lapse, lapsed_at, edited, newer_commit, newer_at, hidden_types
		FROM repositories r WHERE `+where+` ORDER BY label`, args...)
}

// Repositories lists them all, by label.
func (s *Store) Repositories(ctx context.Context) ([]Repository, error) {
	return s.repositories(ctx, "true")
}

// RepositoriesAt lists those with this identity, or last indexed from this folder.
func (s *Store) RepositoriesAt(ctx context.Context, identity, folder string) ([]Repository, error) {
	return s.repositories(ctx, "r.identity = ? OR r.folder = nullif(?, '')", identity, folder)
}

// RepositoriesByID lists those with any of the ids.
func (s *Store) RepositoriesByID(ctx context.Context, ids []int64) ([]Repository, error) {
	return s.repositories(ctx, "r.id IN (SELECT value FROM json_each(?))", jsonList(ids))
}

// RepositoriesIn lists those last indexed from any of the folders.
func (s *Store) RepositoriesIn(ctx context.Context, folders []string) ([]Repository, error) {
	return s.repositories(ctx, "r.folder IN (SELECT value FROM json_each(?))", jsonList(folders))
}

// RepositoriesInDoubt lists those with a lapse, a divergence that matters, exclusions applied, or readers before a generation.
func (s *Store) RepositoriesInDoubt(ctx context.Context, generation int) ([]Repository, error) {
	return s.repositories(ctx, "lapse <> '' OR edited OR hidden_types <> '' OR exclusions <> '' OR readers < ?", generation)
}

// Folders lists the primary checkouts.
func (s *Store) Folders(ctx context.Context) ([]string, error) {
	return collect(ctx, s.db, column[string], "SELECT folder FROM repositories WHERE folder > ''")
}

// Put records a repository whose files have not changed.
func (s *Store) Put(ctx context.Context, repo Repository) error {
	_, err := upsertRepository(ctx, s.db, repo)
	return err
}

// Forget removes a repository and all its rows.
func (s *Store) Forget(ctx context.Context, id int64) error {
	return s.write(ctx, func(tx *sql.Tx) error { return forget(ctx, tx, id) })
}

func forget(ctx context.Context, tx *sql.Tx, id int64) error {
	had, err := carriedBy(ctx, tx, id)
	carriers := newCarrierChanges()
	carriers.replace(id, had, nil, nil)
	if err := errors.Join(err, deleteReferences(ctx, tx, id), carriers.write(ctx, tx)); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, "DELETE FROM repositories WHERE id = ?", id)
	return err
}

// PrivateNames lists the packages and scopes that any indexed repository keeps private.
func (s *Store) PrivateNames(ctx context.Context) ([]dep.Artifact, error) {
	return collect(ctx, s.db, scanArtifact, "SELECT DISTINCT type, name FROM private_names")
}
