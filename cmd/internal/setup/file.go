package setup

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/internal/replace"
	"github.com/blastradius/blastradius/internal/text"
)

// snapshot is a file's bytes. The zero value is no file.
type snapshot struct {
	content string
	exists  bool
}

func readSnapshot(path string) (snapshot, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return snapshot{}, nil
	case err != nil:
		return snapshot{}, err
	case !info.Mode().IsRegular() || info.Size() > text.MaxSize:
		return snapshot{}, fmt.Errorf("it is not a regular file of at most %d MiB", text.MaxSize>>20)
	}
	content, err := os.ReadFile(path)
	if err == nil && strings.Contains(string(content), "\x00") {
		err = errors.New("it is not UTF-8 text: save it as UTF-8")
	}
	return snapshot{string(content), true}, err
}

// save changes the file behind a link, and never the link.
func (s snapshot) save(path string) error {
	if s.exists {
		return replaceFile(path, s.content, 0o600)
	}
	if err := os.Remove(replace.Target(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// replaceFile keeps any folder that it makes private. The mode is for a file that is new.
func replaceFile(path, content string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(replace.Target(path)), 0o700); err != nil {
		return err
	}
	return replace.File(path, mode, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

// backup is where a host's file is kept as it is without us. That is not beside the file, which may lie in a repository and hold keys.
func (m Machine) backup(path string) string {
	return filepath.Join(string(m.Home), "backups", fmt.Sprintf("%.4x-%s", sha256.Sum256([]byte(path)), strings.TrimPrefix(filepath.Base(path), ".")))
}
