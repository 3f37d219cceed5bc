package store

import (
	"context"
	"database/sql"
	"errors"
)

// Announced gives the alerts that were announced on a channel, and whether it has had its first message.
// An artifact that nothing uses any more is empty.
func (s *Store) Announced(ctx context.Context, channel string) (alerts []Alert, begun bool, err error) {
	if err := s.db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM channels WHERE name = ?)", channel).Scan(&begun); err != nil {
		return nil, false, err
	}
	alerts, err = collect(ctx, s.db, func(rows *sql.Rows, a *Alert) error {
		return rows.Scan(&a.Repository, &a.Artifact.Type, &a.Artifact.Name, &a.Advisory)
	}, `SELECT repository, coalesce(type, ''), coalesce(name, ''), advisory
		FROM announcements LEFT JOIN artifacts ON id = artifact WHERE channel = ?`, channel)
	return alerts, begun, err
}

// BeginChannel records that a channel got its first message, on what was open then.
func (s *Store) BeginChannel(ctx context.Context, channel string) error {
	_, err := s.db.ExecContext(ctx, "INSERT OR IGNORE INTO channels VALUES (?)", channel)
	return err
}

// ChangeAnnounced records that some alerts were announced on a channel, and forgets others.
func (s *Store) ChangeAnnounced(ctx context.Context, channel string, heard, forgotten []Alert) error {
	if len(heard)+len(forgotten) == 0 {
		return nil
	}
	key := func(_ int, a Alert) []any {
		return []any{channel, a.Repository, a.Artifact.Type, a.Artifact.Name, a.Advisory}
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		return errors.Join(
			execEach(ctx, tx, `INSERT OR IGNORE INTO announcements SELECT ?1, r.id, a.id, ?5 FROM repositories r, artifacts a
				WHERE r.id = ?2 AND a.type = ?3 AND a.name = ?4`, heard, key),
			execEach(ctx, tx, `DELETE FROM announcements WHERE channel = ?1 AND repository = ?2 AND advisory = ?5
				AND artifact IS (SELECT id FROM artifacts WHERE type = ?3 AND name = ?4)`, forgotten, key),
		)
	})
}
