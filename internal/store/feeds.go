package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/lifecycle"
	"github.com/blastradius/blastradius/internal/report"
)

// date is a column of the form YYYY-MM-DD. Any other text is the zero time.
type date struct{ *time.Time }

func (d date) Scan(value any) error {
	text, _ := value.(string)
	*d.Time, _ = time.Parse(time.DateOnly, text)
	return nil
}

// Score is one row of EPSS.
type Score struct {
	CVE   string  `json:"c"`
	Score float64 `json:"s"`
}

// ReplaceExploited stores CISA's list in place of the one before.
func (s *Store) ReplaceExploited(ctx context.Context, feed report.Coverage, cves []string) error {
	return s.replaceFeed(ctx, feed, "exploited", func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT OR IGNORE INTO exploited SELECT value FROM json_each(?)", jsonList(cves))
		return err
	})
}

// ReplaceScores stores EPSS in place of the scores before.
func (s *Store) ReplaceScores(ctx context.Context, feed report.Coverage, scores []Score) error {
	const batch = 5000
	return s.replaceFeed(ctx, feed, "epss", func(tx *sql.Tx) error {
		return execEach(ctx, tx, "INSERT OR REPLACE INTO epss SELECT value->>'c', value->>'s' FROM json_each(?)",
			slices.Collect(slices.Chunk(scores, batch)), func(_ int, rows []Score) []any {
				text, _ := json.Marshal(rows) // The reader has refused what is no number.
				return []any{string(text)}
			})
	})
}

// ReplaceCycles stores the dates of support in place of those before.
func (s *Store) ReplaceCycles(ctx context.Context, feed report.Coverage, cycles []lifecycle.Cycle) error {
	return s.replaceFeed(ctx, feed, "cycles", func(tx *sql.Tx) error {
		return execEach(ctx, tx, "INSERT INTO cycles VALUES (?, ?, ?, ?, ?, ?)", cycles, func(_ int, c lifecycle.Cycle) []any {
			ends := ""
			if !c.Ends.IsZero() {
				ends = c.Ends.Format(time.DateOnly)
			}
			return []any{c.Product, c.Name, c.Codename, ends, c.HasEnded, c.IsLTS}
		})
	})
}

// Calendar is empty until the dates of support have been stored.
func (s *Store) Calendar(ctx context.Context) (lifecycle.Calendar, error) {
	calendar := lifecycle.Calendar{}
	_, err := collect(ctx, s.db, func(rows *sql.Rows, c *lifecycle.Cycle) error {
		err := rows.Scan(&c.Product, &c.Name, &c.Codename, date{&c.Ends}, &c.HasEnded, &c.IsLTS)
		calendar[c.Product] = append(calendar[c.Product], *c)
		return err
	}, "SELECT * FROM cycles ORDER BY rowid")
	return calendar, err
}

func (s *Store) replaceFeed(ctx context.Context, feed report.Coverage, table string, fill func(*sql.Tx) error) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, clearErr := tx.ExecContext(ctx, "DELETE FROM "+table)
		_, err := tx.ExecContext(ctx, "INSERT OR REPLACE INTO feeds VALUES (?, ?, ?)", feed.Ecosystem, feed.Records, feed.AsOf.UTC().Format(time.DateOnly))
		return errors.Join(clearErr, err, fill(tx))
	})
}

// Feeds describes the feeds that are stored. Each has its name in the place of an ecosystem's.
func (s *Store) Feeds(ctx context.Context) ([]report.Coverage, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, feed *report.Coverage) error {
		return rows.Scan(&feed.Ecosystem, &feed.Records, date{&feed.AsOf})
	}, "SELECT name, records, as_of FROM feeds ORDER BY name")
}

// Exploits gives what the feeds say of some CVEs, and leaves out those of which they say nothing.
func (s *Store) Exploits(ctx context.Context, cves []string) (map[string]report.Exploit, error) {
	exploits := map[string]report.Exploit{}
	if len(cves) == 0 {
		return exploits, nil
	}
	_, err := collect(ctx, s.db, func(rows *sql.Rows, cve *string) error {
		var exploit report.Exploit
		err := rows.Scan(cve, &exploit.Exploited, &exploit.EPSS)
		exploits[*cve] = exploit
		return err
	}, `SELECT j.value, k.cve IS NOT NULL, coalesce(e.score, 0) FROM json_each(?) j
		LEFT JOIN exploited k ON k.cve = j.value LEFT JOIN epss e ON e.cve = j.value
		WHERE k.cve IS NOT NULL OR e.cve IS NOT NULL LIMIT CASE WHEN EXISTS (SELECT 1 FROM feeds) THEN -1 ELSE 0 END`, jsonList(cves))
	return exploits, err
}
