package load

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/text"
)

// inputs reads one file and the others that its reader asks for, and notes the stamp of each.
type inputs struct {
	files   fs.FS
	exclude glob.Set
	stamps  map[string]string
	name    string
	// given is nil when every file is read as it is.
	given *standIn
}

// standIn is content that takes the place of a file's.
type standIn struct{ name, content string }

func (in inputs) file(name string) (*text.File, error) {
	name = path.Clean(name)
	switch {
	case !fs.ValidPath(name):
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	case in.exclude.MatchPath(name):
		return nil, dep.ErrExcluded
	case in.given != nil && name == in.given.name:
		return text.Decode(in.given.content), nil
	}
	info, _ := fs.Stat(in.files, name) // Reading reports the error.
	in.stamps[name] = settledStamp(info)
	return text.ReadFile(in.files, name)
}

func (in inputs) text(name string) (string, error) {
	file, err := in.file(name)
	if err != nil {
		return "", err
	}
	return file.Text, nil
}

// canSkip reports whether the start of the file shows that its format has nothing to find in it.
func (in inputs) canSkip(format dep.Format) bool {
	if format.Skip == nil || in.exclude.MatchPath(in.name) {
		return false
	}
	info, err := fs.Stat(in.files, in.name)
	if err != nil || !info.Mode().IsRegular() || info.Size() <= dep.HeadSize {
		return false
	}
	in.stamps[in.name] = settledStamp(info)
	head, ok := headOf(in.files, in.name)
	return ok && format.Skip(head)
}

// headOf gives the start of a regular file as text.
func headOf(files fs.FS, name string) (string, bool) {
	file, err := files.Open(name)
	if err != nil {
		return "", false
	}
	defer file.Close()
	head := make([]byte, dep.HeadSize)
	size, err := io.ReadFull(file, head)
	return text.Decode(string(head[:size])).Text, err == nil || errors.Is(err, io.ErrUnexpectedEOF)
}
