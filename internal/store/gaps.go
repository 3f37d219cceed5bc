package store

import (
	"context"
	"database/sql"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// bearsOn picks the gaps whose types meet those in the JSON list ?1.
const bearsOn = `(g.types = '' OR EXISTS (SELECT 1 FROM json_each(?1) WHERE instr(' ' || g.types || ' ', ' ' || value || ' ')))`

// Unread lists the files that were not read and that may hold a reference of one of the types.
func (s *Store) Unread(ctx context.Context, types []ecosystem.Type) ([]report.Gap, error) {
	return s.gaps(ctx, "g.kind IN ('unreadable', 'unsupported', 'skipped') AND "+bearsOn, jsonList(types))
}

// CountUnreadElsewhere counts the repositories, but for one, that have an unread file of one of the types.
func (s *Store) CountUnreadElsewhere(ctx context.Context, types []ecosystem.Type, except int64) (count int, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT count(DISTINCT g.repository) FROM gaps g
		WHERE g.kind IN ('unreadable', 'unsupported', 'skipped') AND g.types <> '' AND g.repository <> ?2 AND `+bearsOn, jsonList(types), except).Scan(&count)
	return count, err
}

// GapCount says how many gaps of one kind there are, and in how many repositories.
type GapCount struct {
	Kind               report.GapKind
	Gaps, Repositories int
}

// CountPartlyRead counts the unresolved references and unlocked manifests of the types.
func (s *Store) CountPartlyRead(ctx context.Context, types []ecosystem.Type) ([]GapCount, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, count *GapCount) error {
		return rows.Scan(&count.Kind, &count.Gaps, &count.Repositories)
	}, `SELECT g.kind, count(*), count(DISTINCT g.repository) FROM gaps g
		WHERE g.kind IN ('unresolved', 'unlocked') AND `+bearsOn+` GROUP BY g.kind ORDER BY g.kind`, jsonList(types))
}

func (s *Store) gaps(ctx context.Context, where string, args ...any) ([]report.Gap, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, gap *report.Gap) error {
		return rows.Scan(&gap.At.Repository, &gap.At.File, &gap.At.Line, &gap.Kind, &gap.Types, &gap.Reason, &gap.Decisive)
	}, `SELECT `+label+` AS label, g.file, g.line, g.kind, g.types, g.reason, g.decisive FROM gaps g JOIN repositories r ON r.id = g.repository
		WHERE `+where+` ORDER BY label, g.rowid`, args...)
}
