// Package replace writes a file so that a reader sees the old content or the new, never a part.
package replace

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File changes the file behind a link, and never the link. The mode, less the umask, is for a file that is new.
func File(path string, mode fs.FileMode, write func(io.Writer) error) error {
	path = Target(path)
	name, err := draft(path, mode, write)
	if err != nil {
		return err
	}
	defer os.Remove(name)
	return os.Rename(name, path)
}

// draft writes a file beside a path, with that path's mode if it exists.
func draft(path string, mode fs.FileMode, write func(io.Writer) error) (name string, err error) {
	name = filepath.Join(filepath.Dir(path), ".blastradius-"+rand.Text())
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	var modeErr error
	if info, err := os.Stat(path); err == nil {
		modeErr = file.Chmod(info.Mode())
	}
	if err := errors.Join(modeErr, write(file), file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(name))
	}
	return name, nil
}

// Target also follows a link to a file that does not exist yet.
func Target(path string) string {
	const mostLinks = 40
	for range mostLinks {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(folder, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}
