package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/blastradius/blastradius/internal/report"
)

// Describe says what the index holds of the repositories with these identities, or of all for nil, with their gaps.
func (s *Store) Describe(ctx context.Context, identities []string) (report.Repositories, error) {
	where := "r.identity IN (SELECT value FROM json_each(?))"
	if identities == nil {
		where = "? <> ''"
	}
	repos, err := collect(ctx, s.db, func(rows *sql.Rows, r *report.Repository) error {
		var indexedAt int64
		err := rows.Scan(&r.Identity, &r.Name, &r.Folder, &r.Commit, &r.Source, &indexedAt, &r.Packages, &r.References)
		r.IndexedAt = time.UnixMicro(indexedAt)
		return err
	}, `SELECT r.identity, `+label+` AS label, r.folder, r.commit_id, iif(r.folder = '', coalesce(nullif(r.team, ''), r.identity), ''),
			r.indexed_at, r.packages, (SELECT count(*) FROM refs WHERE repository = r.id)
		FROM repositories r WHERE `+where+` ORDER BY label`, jsonList(identities))
	gaps, gapsErr := s.gaps(ctx, where, jsonList(identities))
	return report.Repositories{Repositories: repos, Gaps: report.ForInventory(gaps)}, errors.Join(err, gapsErr)
}

// Age says how old the index is.
type Age struct {
	// Oldest is the repository that was read longest ago; the zero value in an empty index.
	Oldest Repository
	// Stale counts those that were last read before the moment asked about.
	Stale int
}

// Age takes no longer as the fresh repositories grow in number.
func (s *Store) Age(ctx context.Context, moment time.Time) (age Age, err error) {
	oldest, err := s.repositories(ctx, "r.id = (SELECT id FROM repositories ORDER BY indexed_at LIMIT 1)")
	if err != nil || len(oldest) == 0 {
		return age, err
	}
	age.Oldest = oldest[0]
	err = s.db.QueryRowContext(ctx, "SELECT count(*) FROM repositories WHERE indexed_at <= ?", moment.UnixMicro()).Scan(&age.Stale)
	return age, err
}

// Count is the number of repositories.
func (s *Store) Count(ctx context.Context) (count int, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT count(*) FROM repositories").Scan(&count)
	return count, err
}

// TypeCounts says how many direct references there are of each type, most first.
func (s *Store) TypeCounts(ctx context.Context) ([]report.TypeCount, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, c *report.TypeCount) error {
		return rows.Scan(&c.Type, &c.Artifacts, &c.Shared, &c.References)
	}, `SELECT a.type, count(*), sum(used.repositories > 1), sum(used.refs) AS total
		FROM (SELECT artifact, count(DISTINCT repository) AS repositories, count(*) AS refs FROM refs GROUP BY artifact) used
		JOIN artifacts a ON a.id = used.artifact GROUP BY a.type ORDER BY total DESC, a.type`)
}

// Size is the file's size in bytes.
func (s *Store) Size(ctx context.Context) (size int64, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&size)
	return size, err
}
