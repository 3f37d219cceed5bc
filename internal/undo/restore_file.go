package undo

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
)

func (r *restorer) file(file File) (path, outcome string, err error) {
	for path = file.Path; !r.isAt(file, path); path = r.besideOf(path) {
		if _, err := os.Lstat(path); err != nil || path == file.Path && isLeftover(file) {
			return path, restored, r.write(file, path)
		}
	}
	return path, unchanged, nil
}

// isLeftover reports whether a path holds nothing but what the command put there.
func isLeftover(file File) bool {
	info, err := os.Lstat(file.Path)
	if err != nil || file.Mode.IsDir() {
		return false
	}
	content, err := os.Readlink(file.Path)
	if info.Mode().IsRegular() && (file.After != "" || info.Size() == 0) {
		var raw []byte
		raw, err = os.ReadFile(file.Path)
		content = string(raw)
	}
	return err == nil && (content == "" || slices.Contains([]string{
		git.BlobID(content, file.After), git.BlobID(strings.ReplaceAll(content, "\r\n", "\n"), file.After),
	}, file.After))
}

func (r *restorer) isAt(file File, path string) bool {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().Type() != file.Mode.Type() {
		return false
	}
	if !file.Mode.IsRegular() {
		target, _ := os.Readlink(path) // A folder has none.
		return target == file.Target
	}
	hash := sha256.New()
	return info.Size() == file.Size && copyFile(hash, path) == nil && hex.EncodeToString(hash.Sum(nil)) == file.Object
}

// isUnlocked reports whether a folder still has the rights that were added so that it could be filled.
func isUnlocked(folder File) bool {
	info, err := os.Lstat(folder.Path)
	return err == nil && info.Mode() != folder.Mode && info.Mode() == folder.Mode|0o700
}

// write renames a finished thing into place, so that it follows no link and leaves no half.
func (r *restorer) write(file File, path string) (err error) {
	temporary := filepath.Join(filepath.Dir(path), ".undo-"+r.id+".tmp")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.RemoveAll(temporary)); err != nil {
		return err
	}
	defer os.Remove(temporary)
	switch {
	case file.Mode.IsDir():
		err = errors.Join(os.Mkdir(temporary, 0o700), os.Chmod(temporary, file.Mode|0o700))
	case file.Mode.IsRegular():
		err = r.copyOut(file, temporary)
	default:
		err = os.Symlink(file.Target, temporary)
	}
	if err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func (r *restorer) copyOut(file File, path string) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	hash := sha256.New()
	err = errors.Join(copyFile(io.MultiWriter(out, hash), r.object(file.Object)), out.Chmod(file.Mode), out.Close())
	if err == nil && hex.EncodeToString(hash.Sum(nil)) != file.Object {
		return errors.New("its saved content is damaged")
	}
	return err
}
