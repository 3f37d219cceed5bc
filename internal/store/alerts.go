package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// Alert is one advisory that reaches one artifact in one repository.
type Alert struct {
	Repository int64
	// Artifact is canonical.
	Artifact dep.Artifact
	Advisory string
}

// Alerts gives each recorded alert and when it opened.
func (s *Store) Alerts(ctx context.Context) (map[Alert]time.Time, error) {
	return s.alerts(ctx, "true")
}

// AlertsOf is Alerts for some repositories.
func (s *Store) AlertsOf(ctx context.Context, repositories []int64) (map[Alert]time.Time, error) {
	return s.alerts(ctx, "repository IN (SELECT value FROM json_each(?))", jsonList(repositories))
}

func (s *Store) alerts(ctx context.Context, where string, args ...any) (map[Alert]time.Time, error) {
	alerts := map[Alert]time.Time{}
	_, err := collect(ctx, s.db, func(rows *sql.Rows, _ *struct{}) error {
		var alert Alert
		var openedAt int64
		err := rows.Scan(&alert.Repository, &alert.Artifact.Type, &alert.Artifact.Name, &alert.Advisory, &openedAt)
		alerts[alert] = time.Unix(openedAt, 0)
		return err
	}, "SELECT repository, type, name, advisory, opened_at FROM alerts JOIN artifacts ON id = artifact WHERE "+where, args...)
	return alerts, err
}

// ChangeAlerts records that some alerts opened now and that others closed.
func (s *Store) ChangeAlerts(ctx context.Context, opened, closed []Alert, now time.Time) error {
	if len(opened)+len(closed) == 0 {
		return nil
	}
	// In the table's order, each page is written once.
	slices.SortStableFunc(opened, func(a, b Alert) int { return cmp.Compare(a.Repository, b.Repository) })
	key := func(_ int, a Alert) []any { return []any{a.Repository, a.Artifact.Type, a.Artifact.Name, a.Advisory} }
	return s.write(ctx, func(tx *sql.Tx) error {
		return errors.Join(
			execEach(ctx, tx, `INSERT OR IGNORE INTO alerts SELECT r.id, a.id, ?4, ?5 FROM repositories r, artifacts a
				WHERE r.id = ?1 AND a.type = ?2 AND a.name = ?3`, opened,
				func(i int, a Alert) []any { return append(key(i, a), now.Unix()) }),
			execEach(ctx, tx, `DELETE FROM alerts WHERE repository = ?1 AND advisory = ?4
				AND artifact = (SELECT id FROM artifacts WHERE type = ?2 AND name = ?3)`, closed, key),
		)
	})
}

// AlertOf names a finding as the store does. The ids are those of the repositories, by label.
func AlertOf(finding report.Finding, ids map[string]int64) Alert {
	return Alert{Repository: ids[finding.At.Repository], Artifact: dep.ArtifactOf(finding), Advisory: finding.Vulnerability().ID}
}

// CountAlerts notes how many alerts are open today.
func (s *Store) CountAlerts(ctx context.Context, open int, now time.Time) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO alert_counts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET open = ?2 WHERE open <> ?2`,
		now.UTC().Format(time.DateOnly), open)
	return err
}

// Trend gives the last counts of CountAlerts, oldest first.
func (s *Store) Trend(ctx context.Context) ([]report.OpenAlerts, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, count *report.OpenAlerts) error {
		return rows.Scan(date{&count.Day}, &count.Count)
	}, "SELECT * FROM (SELECT day, open FROM alert_counts ORDER BY day DESC LIMIT 180) ORDER BY day")
}
