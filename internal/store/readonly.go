package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// openCopy answers from an earlier release's index that cannot be migrated where it is.
// It migrates a temporary copy, and refuses writes to that, which would be lost.
func openCopy(ctx context.Context, path string) (*Store, error) {
	scratch, err := os.MkdirTemp("", "blastradius-index-")
	if err != nil {
		return nil, err
	}
	s, err := migrateCopy(ctx, path, filepath.Join(scratch, filepath.Base(path)))
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(scratch))
	}
	s.scratch = scratch
	return s, nil
}

func migrateCopy(ctx context.Context, path, copied string) (*Store, error) {
	if err := copyFile(path, copied); err != nil {
		return nil, err
	}
	if err := copyFile(path+"-wal", copied+"-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	migrated, err := open(ctx, DataSource(copied, 0, "synchronous(OFF)", "foreign_keys(ON)"))
	if err != nil {
		return nil, err
	}
	if err := migrated.Close(); err != nil {
		return nil, err
	}
	return open(ctx, DataSource(copied, 0)+"&immutable=1")
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
