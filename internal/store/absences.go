package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/blastradius/blastradius/internal/share"
)

// Shared is the row of a repository that has no checkout here. Team names where it was pulled from; empty for its forge.
func Shared(head share.Head, team string) Repository {
	return Repository{Identity: head.Identity, Name: head.Name, Label: head.Name, IndexedAt: head.ReadAt, Head: head, Team: team}
}

// Depart forgets a repository that left its forge at some time, and keeps word of that for the team.
func (s *Store) Depart(ctx context.Context, repo Repository, at time.Time) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		if repo.ID != 0 {
			if err := forget(ctx, tx, repo.ID); err != nil {
				return err
			}
		}
		return putAbsences(ctx, tx, []Repository{Shared(repo.Head.Departure(at), "")})
	})
}

// Absences lists the repositories that have no rows, and so no ID: those never read, and those that have left their forge.
func (s *Store) Absences(ctx context.Context) ([]Repository, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, repo *Repository) error {
		var head share.Head
		var team string
		var readAt, lapsedAt int64
		err := rows.Scan(&head.Identity, &head.Name, &readAt, &head.Live, &head.Listing, &team, &head.Lapse.Cause, &lapsedAt)
		head.CommittedAt, head.ReadAt, head.Lapse.Since = time.UnixMicro(readAt), time.UnixMicro(readAt), lapseTime(lapsedAt)
		*repo = Shared(head, team)
		return err
	}, "SELECT "+absenceColumns+" FROM absences ORDER BY name")
}

const absenceColumns = "identity, name, read_at, live, listing, team, lapse, lapsed_at"

// PutAbsences records repositories that have no rows. A record ends when the repository gets some.
func (s *Store) PutAbsences(ctx context.Context, repos ...Repository) error {
	return s.write(ctx, func(tx *sql.Tx) error { return putAbsences(ctx, tx, repos) })
}

func putAbsences(ctx context.Context, tx *sql.Tx, repos []Repository) error {
	const insert = "INSERT OR REPLACE INTO absences (" + absenceColumns + `) SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8
		WHERE NOT EXISTS (SELECT 1 FROM repositories WHERE identity = ?1)`
	return execEach(ctx, tx, insert, repos, func(_ int, repo Repository) []any {
		h := repo.Head
		return []any{h.Identity, h.Name, h.ReadAt.UnixMicro(), h.Live, h.Listing, repo.Team, h.Lapse.Cause, lapseMicros(h.Lapse)}
	})
}

// ForgetAbsence drops the record of a repository that has no rows.
func (s *Store) ForgetAbsence(ctx context.Context, identity string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM absences WHERE identity = ?", identity)
	return err
}

func lapseMicros(lapse share.Lapse) int64 { return max(lapse.Since.UnixMicro(), 0) }

func lapseTime(micros int64) time.Time {
	if micros == 0 {
		return time.Time{}
	}
	return time.UnixMicro(micros)
}

// PublicOnlyGroups lists the groups whose repositories all come from listings that show no private one.
func (s *Store) PublicOnlyGroups(ctx context.Context) ([]string, error) {
	// The mark is a literal, since a parameter would keep SQLite from using the partial index.
	const mark = "'" + share.PublicOnly + "'"
	return collect(ctx, s.db, column[string], `SELECT name
		FROM (SELECT DISTINCT replace(listing, `+mark+`, '') AS name FROM repositories WHERE instr(listing, `+mark+`)) public
		WHERE NOT EXISTS (SELECT 1 FROM repositories WHERE listing = public.name) ORDER BY name`)
}
