package store

import (
	"database/sql"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite schema.sql")

func TestTheSchemaIsWhatTheMigrationsMake(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := sql.Open("sqlite", DataSource(filepath.Join(t.TempDir(), "index.db"), 0))
	must(err)
	defer db.Close()
	tx, err := db.BeginTx(t.Context(), nil)
	must(err)
	names, err := fs.Glob(migrations, "migrations/*.sql")
	must(err)
	must(apply(t.Context(), tx, names))

	var inserted int
	must(tx.QueryRowContext(t.Context(), "SELECT total_changes()").Scan(&inserted))
	if inserted > 0 {
		t.Errorf("the migrations write %d rows into an empty file, which schema.sql does not", inserted)
	}
	statements, err := collect(t.Context(), tx, func(rows *sql.Rows, statement *string) error { return rows.Scan(statement) },
		"SELECT sql || ';' FROM sqlite_schema WHERE sql NOT NULL AND name NOT LIKE 'sqlite_%' ORDER BY rowid")
	must(err)
	const header = "-- Code generated from the migrations by `go test ./internal/store -update`. DO NOT EDIT.\n\n"
	want := header + strings.Join(statements, "\n") + "\n"
	if *update {
		must(os.WriteFile("schema.sql", []byte(want), 0o600))
	} else if schema != want {
		t.Error("schema.sql is out of date: run `go test ./internal/store -update`")
	}
}
