package store

import "context"

// ExclusionMark tells which exclusions the stored rows have been cleared of.
func (s *Store) ExclusionMark(ctx context.Context) (mark string, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT coalesce((SELECT value FROM marks WHERE name = 'exclusions'), '')").Scan(&mark)
	return mark, err
}

// SetExclusionMark also rewrites the file, because SQLite leaves deleted text in free pages and in its log.
func (s *Store) SetExclusionMark(ctx context.Context, mark string) error {
	_, err := s.db.ExecContext(ctx, `VACUUM; INSERT OR REPLACE INTO marks VALUES ('exclusions', ?); PRAGMA wal_checkpoint(TRUNCATE)`, mark)
	return err
}
