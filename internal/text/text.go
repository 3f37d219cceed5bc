// Package text turns a file's bytes into the one form that every reader expects.
package text

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest file that is read: some five times the largest lockfile that we know of.
const MaxSize = 64 << 20

// ErrTooLarge refuses a file of more than MaxSize.
var ErrTooLarge = errors.New("it is over the limit of 64 MiB")

// Read returns a regular file as UTF-8, with LF line ends and no byte order mark.
func Read(files fs.FS, path string) (string, error) {
	info, err := fs.Stat(files, path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxSize:
		return "", fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	file, err := files.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var decoded strings.Builder
	decoded.Grow(int(info.Size()))
	_, err = io.Copy(&decoded, transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	return Normal(decoded.String()), err
}

// Normal gives text that is UTF-8 already the form that Read gives a file.
func Normal(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "\r", "\n")
}
