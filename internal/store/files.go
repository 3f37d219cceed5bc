package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/blastradius/blastradius/internal/dep"
)

// Inputs gives what each of a repository's files was made from.
func (s *Store) Inputs(ctx context.Context, repository int64) (map[string]dep.Inputs, error) {
	known := map[string]dep.Inputs{}
	_, err := collect(ctx, s.db, func(rows *sql.Rows, _ *struct{}) error {
		var path string
		var blob sql.RawBytes
		var inputs dep.Inputs
		err := errors.Join(rows.Scan(&path, &blob), dep.Decode(blob, &inputs))
		known[path] = inputs
		return err
	}, "SELECT path, inputs FROM files WHERE repository = ?", repository)
	return known, err
}

// Files gives the facts of a repository's files, by path, without their inputs.
func (s *Store) Files(ctx context.Context, repository int64) ([]dep.File, error) {
	return readFiles(ctx, s.db, repository)
}

// SomeFiles is Files for the wanted paths alone, which spares decoding the lockfiles.
func (s *Store) SomeFiles(ctx context.Context, repository int64, wanted func(path string) bool) ([]dep.File, error) {
	paths, err := collect(ctx, s.db, column[string], "SELECT path FROM files WHERE repository = ?", repository)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !wanted(path) })
	return filesWhere(ctx, s.db, "repository = ? AND path IN (SELECT value FROM json_each(?))", repository, jsonList(paths))
}

func readFiles(ctx context.Context, db querier, repository int64) ([]dep.File, error) {
	return filesWhere(ctx, db, "repository = ?", repository)
}

func filesWhere(ctx context.Context, db querier, where string, args ...any) ([]dep.File, error) {
	return collect(ctx, db, func(rows *sql.Rows, file *dep.File) error {
		var blob sql.RawBytes
		if err := errors.Join(rows.Scan(&file.Path, &blob), dep.Decode(blob, &file.Facts)); err != nil {
			return fmt.Errorf("the index's copy of %s: %w", file.Path, err)
		}
		file.PlaceReferences()
		return nil
	}, "SELECT path, facts FROM files WHERE "+where+" ORDER BY path", args...)
}

// fileRow is a file in its stored form.
type fileRow struct {
	path          string
	inputs, facts []byte
}

func fileRows(files []dep.File) ([]fileRow, error) {
	rows := make([]fileRow, len(files))
	for i, file := range files {
		inputs, inputsErr := cbor.Marshal(file.Inputs)
		facts, err := cbor.Marshal(file.Facts)
		if err := errors.Join(inputsErr, err); err != nil {
			return nil, err
		}
		rows[i] = fileRow{file.Path, inputs, facts}
	}
	return rows, nil
}

func writeFiles(ctx context.Context, tx *sql.Tx, repository int64, files []fileRow) error {
	return execEach(ctx, tx, "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", files, func(_ int, file fileRow) []any {
		return []any{repository, file.path, file.inputs, file.facts}
	})
}
