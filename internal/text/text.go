// Package text turns a file's bytes into the one form that every reader expects.
package text

import (
	"fmt"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest file that is read: some five times the largest lockfile that we know of.
const MaxSize = 64 << 20

// Read returns a regular file as UTF-8, with LF line ends and no byte order mark.
func Read(files fs.FS, path string) (string, error) {
	info, err := fs.Stat(files, path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxSize:
		return "", fmt.Errorf("%s is over the limit of %d MiB", path, MaxSize>>20)
	}
	raw, err := fs.ReadFile(files, path)
	if err != nil {
		return "", err
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return Normal(string(decoded)), err
}

// Normal gives text that is UTF-8 already the form that Read gives a file.
func Normal(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "\r", "\n")
}
