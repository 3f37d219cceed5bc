package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// AdvisoryUpdate is a change to one type's advisories, with the coverage that it earns.
type AdvisoryUpdate struct {
	Type ecosystem.Type
	// Records, whose ids differ, replace the stored ones. What they say of other types is left out.
	Records []advisory.Record
	// Gone are the ids of records to drop.
	Gone    []string
	Lookups []Lookup
	// Bulk replaces the type's bulk coverage, and the lookups that are older; nil leaves both.
	Bulk *Bulk
}

// UpdateAdvisories uses one transaction, so coverage never runs ahead of the records, even if the process is killed.
func (s *Store) UpdateAdvisories(ctx context.Context, update AdvisoryUpdate) error {
	ids, rows := slices.Clone(update.Gone), update.rows()
	for _, record := range update.Records {
		ids = append(ids, record.ID)
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM advisories WHERE type = ? AND id IN (SELECT value FROM json_each(?))", update.Type, jsonList(ids))
		if err != nil {
			return err
		}
		err = execEach(ctx, tx, "INSERT INTO advisories VALUES (?, ?, ?, ?, ?, ?)", rows, func(_ int, row advisoryRow) []any {
			return []any{string(update.Type), row.name, row.stamp.ID, row.stamp.Modified.UnixMicro(), encoded{row.body}, advisory.ReaderVersion}
		})
		if err != nil {
			return err
		}
		return errors.Join(writeAliases(ctx, tx, update.Type, rows), writeLookups(ctx, tx, update.Type, update.Lookups), writeBulk(ctx, tx, update.Type, update.Bulk))
	})
}

type advisoryRow struct {
	name  string
	stamp *advisory.Stamp
	body  *advisory.Advisory
}

// rows come in the order of the index of names, which fills its pages one after another.
func (u AdvisoryUpdate) rows() []advisoryRow {
	rows := make([]advisoryRow, 0, len(u.Records))
	for i := range u.Records {
		rows = appendRows(rows, u.Type, &u.Records[i])
	}
	slices.SortFunc(rows, func(a, b advisoryRow) int {
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.stamp.ID, b.stamp.ID))
	})
	return rows
}

// appendRows adds a row for each of a record's artifacts of one type. A record that has none gets a row without a name.
func appendRows(rows []advisoryRow, t ecosystem.Type, record *advisory.Record) []advisoryRow {
	before := len(rows)
	for i := range record.Advisories {
		if a := &record.Advisories[i]; a.Artifact.Type == t {
			rows = append(rows, advisoryRow{a.Artifact.Name, &record.Stamp, a})
		}
	}
	if len(rows) == before {
		rows = append(rows, advisoryRow{stamp: &record.Stamp})
	}
	return rows
}

func writeAliases(ctx context.Context, tx *sql.Tx, t ecosystem.Type, rows []advisoryRow) error {
	var pairs [][2]string
	for _, row := range rows {
		if row.body != nil {
			for _, alias := range row.body.Aliases {
				pairs = append(pairs, [2]string{strings.ToUpper(alias), row.stamp.ID})
			}
		}
	}
	return execEach(ctx, tx, "INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)", pairs, func(_ int, pair [2]string) []any {
		return []any{pair[0], string(t), pair[1]}
	})
}
