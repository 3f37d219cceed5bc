// Package ledger remembers what was said to agents, and what it cost. It appends to plain files,
// so that a hook never waits for the index's lock or for a disk to sync.
package ledger

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Folder holds the ledger.
type Folder string

const (
	conversationsFolder, costFolder = "conversations", "cost"
	conversationLife, costLife      = 7 * 24 * time.Hour, 366 * 24 * time.Hour
)

// Prune removes the conversations and costs that have not been touched for long.
func (f Folder) Prune(now time.Time) error {
	var err error
	for folder, life := range map[string]time.Duration{conversationsFolder: conversationLife, costFolder: costLife} {
		entries, _ := os.ReadDir(f.path(folder)) // A folder that is not there has nothing to prune.
		for _, entry := range entries {
			if info, statErr := entry.Info(); statErr == nil && now.Sub(info.ModTime()) > life {
				err = errors.Join(err, os.RemoveAll(f.path(folder, entry.Name())))
			}
		}
	}
	return err
}

func (f Folder) path(names ...string) string {
	return filepath.Join(append([]string{string(f)}, names...)...)
}

// write makes one write call, so that lines appended by hooks that run at once do not mix.
func write(path string, flag int, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
