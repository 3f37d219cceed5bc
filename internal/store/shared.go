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

// Depart forgets a repository that has left its forge, and keeps word of that for the team.
func (s *Store) Depart(ctx context.Context, repo Repository, now time.Time) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		if err := forget(ctx, tx, repo.ID); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, "INSERT OR REPLACE INTO departures VALUES (?, ?, ?)", repo.Identity, repo.Name, now.UnixMicro())
		return err
	})
}

// Departures lists the repositories that left their forge and have not come back.
func (s *Store) Departures(ctx context.Context) ([]share.Head, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, head *share.Head) error {
		var leftAt int64
		err := rows.Scan(&head.Identity, &head.Name, &leftAt)
		head.CommittedAt, head.ReadAt, head.Live = time.UnixMicro(leftAt), time.UnixMicro(leftAt), true
		return err
	}, "SELECT identity, name, left_at FROM departures WHERE identity NOT IN (SELECT identity FROM repositories)")
}

// ForgetDeparture drops the word that a repository has left.
func (s *Store) ForgetDeparture(ctx context.Context, identity string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM departures WHERE identity = ?", identity)
	return err
}
