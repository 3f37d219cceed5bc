package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/blastradius/blastradius/internal/report"
)

// RepositoryCounts says what the index holds of each repository, by label.
func (s *Store) RepositoryCounts(ctx context.Context) ([]report.Repository, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, r *report.Repository) error {
		var indexedAt int64
		err := rows.Scan(&r.Name, &r.Folder, &indexedAt, &r.Packages, &r.References)
		r.IndexedAt = time.Unix(indexedAt, 0)
		return err
	}, `SELECT `+label+` AS label, r.folder, r.indexed_at, r.packages, (SELECT count(*) FROM refs WHERE repository = r.id)
		FROM repositories r ORDER BY label`)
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
