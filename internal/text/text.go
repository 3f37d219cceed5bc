// Package text turns a file's bytes into the one form that every reader expects.
package text

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unsafe"
)

// MaxSize is the largest file that is read: some five times the largest lockfile that we know of.
const MaxSize = 64 << 20

// ErrTooLarge refuses a file of more than MaxSize.
var ErrTooLarge = errors.New("it is over the limit of 64 MiB")

// Read returns a regular file as UTF-8, with LF line ends and no byte order mark.
func Read(files fs.FS, path string) (string, error) {
	file, err := ReadFile(files, path)
	if err != nil {
		return "", err
	}
	return file.Text, nil
}

// ReadFile is Read for a caller that needs places in the file as it was saved.
func ReadFile(files fs.FS, path string) (*File, error) {
	info, err := fs.Stat(files, path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxSize:
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	saved, err := fs.ReadFile(files, path)
	if err != nil {
		return nil, err
	}
	// The bytes are ours alone and never change, so a large lockfile need not be copied.
	return Decode(unsafe.String(unsafe.SliceData(saved), len(saved))), nil
}

// Normal gives text that is UTF-8 already the form that Read gives a file.
func Normal(text string) string { return withLF(strings.TrimPrefix(text, "\ufeff")) }

func withLF(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
