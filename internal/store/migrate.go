package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
)

// A released migration never changes. The file's user_version counts those applied.
//
//go:embed migrations/*.sql
var migrations embed.FS

// schema is what all the migrations make of an empty file. Running them takes several times as long, and a CI job creates an index on each run.
//
//go:embed schema.sql
var schema string

func (s *Store) migrate(ctx context.Context) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if todo, err := pending(ctx, s.db, names); err != nil || len(todo) == 0 {
		return err
	}
	// Only an empty file is not in WAL mode yet, and that is not worth three waits for the disk.
	if _, err := s.db.ExecContext(ctx, "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"); err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		// Another process may have migrated while this one waited for the lock.
		todo, err := pending(ctx, tx, names)
		if err != nil {
			return err
		}
		if len(todo) == len(names) {
			_, err = tx.ExecContext(ctx, schema)
		} else {
			err = apply(ctx, tx, todo)
		}
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, fmt.Sprintf("PRAGMA user_version = %d", len(names)))
		return err
	})
}

func pending(ctx context.Context, db querier, names []string) ([]string, error) {
	var applied int
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&applied); err != nil {
		return nil, err
	}
	if applied > len(names) {
		return nil, fmt.Errorf("a newer blastradius wrote it (format %d; this one reads up to %d): upgrade blastradius", applied, len(names))
	}
	return names[max(applied, 0):], nil
}

func apply(ctx context.Context, tx *sql.Tx, names []string) error {
	for _, name := range names {
		script, err := migrations.ReadFile(name)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, string(script)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
