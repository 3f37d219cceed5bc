package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"

	"github.com/fxamacker/cbor/v2"
)

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// write runs change in one transaction.
func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It has nothing to undo after Commit, and otherwise the first error matters.
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// collect runs a query and scans each row into a value.
func collect[T any](ctx context.Context, db querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		var value T
		if err := scan(rows, &value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

// column scans a row of one column.
func column[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }

// jsonList passes any number of values as one parameter, for json_each to unpack.
func jsonList[T ~string | int64](values []T) string {
	if len(values) == 0 {
		return "[]"
	}
	text, _ := json.Marshal(values) // Strings and integers always encode.
	return string(text)
}

// preparer is a transaction or a connection.
type preparer interface {
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

// execEach runs one statement for each value.
func execEach[T any](ctx context.Context, tx preparer, query string, values []T, args func(int, T) []any) error {
	if len(values) == 0 {
		return nil
	}
	statement, err := tx.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer statement.Close()
	// The driver starts a goroutine for each statement that can be cancelled. The transaction still can.
	ctx = context.WithoutCancel(ctx)
	for i, value := range values {
		if _, err := statement.ExecContext(ctx, args(i, value)...); err != nil {
			return err
		}
	}
	return nil
}

// encoded is a parameter that is stored as CBOR.
type encoded struct{ content any }

func (e encoded) Value() (driver.Value, error) { return cbor.Marshal(e.content) }
