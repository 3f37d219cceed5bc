// Package store keeps the index and the advisories in one SQLite file.
// It returns rows in batches, and never ranks or matches.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// Store is an open index file.
type Store struct {
	db *sql.DB
	// scratch is the folder of a temporary copy that stands in for the file; empty for none.
	scratch string
}

// Open opens the file at path, creating or migrating it as needed.
// Its writes outwait another writer, such as an import.
func Open(ctx context.Context, path string) (*Store, error) {
	return OpenWaiting(ctx, path, time.Minute)
}

// OpenWaiting is Open for a caller whose writes fail rather than wait longer than this for a lock.
func OpenWaiting(ctx context.Context, path string, lockWait time.Duration) (*Store, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("%w: set BLASTRADIUS_HOME to a folder that you can write", err)
	}
	source := DataSource(path, lockWait, "synchronous(NORMAL)", "foreign_keys(ON)")
	s, err := open(ctx, source)
	if _, logErr := os.Stat(path + "-wal"); IsReadOnly(err) && errors.Is(logErr, fs.ErrNotExist) {
		// Even a reader makes files beside the index, unless it is told that nothing writes there.
		s, err = open(ctx, source+"&immutable=1")
	}
	if _, statErr := os.Stat(path); IsReadOnly(err) && statErr == nil {
		s, err = openCopy(ctx, path)
	}
	if err != nil {
		return nil, cmp.Or(Explain(path, err), fmt.Errorf("%s: %w", path, err))
	}
	return s, nil
}

func open(ctx context.Context, source string) (*Store, error) {
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	// The pool would keep two, and open a third again for every query when more workers ask.
	db.SetMaxIdleConns(2*runtime.GOMAXPROCS(0) + 1)
	s := &Store{db: db}
	if err := retryBusy(func() error { return s.migrate(ctx) }); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// Close releases the file.
func (s *Store) Close() error { return errors.Join(s.db.Close(), os.RemoveAll(s.scratch)) }

// DataSource names a file for the "sqlite" driver.
// It asks for immediate transactions: a deferred one that reads and then writes fails, timeout or not.
func DataSource(path string, lockWait time.Duration, pragmas ...string) string {
	registerKeyedCBOR()
	options := url.Values{
		"_txlock": {"immediate"},
		"_pragma": append([]string{fmt.Sprintf("busy_timeout(%d)", lockWait.Milliseconds())}, pragmas...),
	}
	escaped := strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(filepath.ToSlash(path))
	return "file:" + escaped + "?" + options.Encode()
}

// retryBusy covers the switch to WAL, which ignores the busy timeout when two processes create the file at once.
func retryBusy(attempt func() error) error {
	err := attempt()
	for tries := 0; tries < 50 && code(err) == sqlite3.SQLITE_BUSY; tries++ {
		time.Sleep(rand.N(20 * time.Millisecond))
		err = attempt()
	}
	return err
}
