package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

func code(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

// IsReadOnly reports whether an error says that the index cannot be written.
func IsReadOnly(err error) bool {
	return code(err) == sqlite3.SQLITE_CANTOPEN || code(err) == sqlite3.SQLITE_READONLY
}

// Explain gives the next step for a fault of the file at path, which any query may meet; nil for other errors.
func Explain(path string, err error) error {
	cause, _ := errors.AsType[*sqlite.Error](err)
	switch code(err) {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("%s is damaged (%w): `blastradius index --rebuild DIR` sets it aside, and builds a new one", path, cause)
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
		return fmt.Errorf("%s: %w: set BLASTRADIUS_HOME to a folder that you can write", path, cause)
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return fmt.Errorf("%s: %w: its data is unchanged; free some disk space, and run the command again", path, cause)
	default:
		return nil
	}
}

// SetAside renames the file at path and its log, and returns the new name; empty when there is no file.
func SetAside(path string, now time.Time) (string, error) {
	aside := path + now.UTC().Format(".20060102-150405.000")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return aside, nil
}
