package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/blastradius/blastradius/internal/text"
)

// Snapshot is the files of one commit, as an fs.FS with no folders. No filter runs on them.
type Snapshot struct {
	// Provide is called before an object is read, so that a clone without content can download it; nil for none.
	Provide    func(objects ...string) error
	entries    map[string]treeEntry
	submodules []string
	clone      Checkout

	mu      sync.Mutex
	reader  *exec.Cmd
	request io.WriteCloser
	reply   *bufio.Reader
	// incomplete is set once an object was not in the clone.
	incomplete bool
}

type treeEntry struct {
	object string
	isLink bool
}

// Snapshot opens a commit. The caller closes it.
func (c Checkout) Snapshot(ctx context.Context, commit string) (*Snapshot, error) {
	entries, err := c.records(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{clone: c, entries: map[string]treeEntry{}, reader: c.command(ctx, "cat-file", "--batch")}
	for _, entry := range entries {
		head, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(head); fields[1] == "blob" {
			s.entries[name] = treeEntry{object: fields[2], isLink: fields[0] == "120000"}
		} else if fields[0] == SubmoduleMode {
			s.submodules = append(s.submodules, name)
		}
	}
	request, requestErr := s.reader.StdinPipe()
	reply, replyErr := s.reader.StdoutPipe()
	if err := errors.Join(requestErr, replyErr); err != nil {
		return nil, err
	}
	s.request, s.reply = request, bufio.NewReader(reply)
	return s, s.reader.Start()
}

// Paths lists the files and links, sorted.
func (s *Snapshot) Paths() []string { return slices.Sorted(maps.Keys(s.entries)) }

// Submodules lists the folders that stand for other repositories.
func (s *Snapshot) Submodules() []string { return s.submodules }

// Object is the id of a path's content.
func (s *Snapshot) Object(path string) string { return s.entries[path].object }

// Close ends the git process. It fails if a file was asked for that the clone lacks.
func (s *Snapshot) Close() error {
	err := errors.Join(s.request.Close(), s.reader.Wait())
	if s.incomplete {
		return s.clone.lacksObjects()
	}
	return err
}

// Stat implements fs.StatFS. It reads no file, so every size is 0.
func (s *Snapshot) Stat(name string) (fs.FileInfo, error) {
	if _, err := s.follow(name); err != nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	return blob{bytes.NewReader(nil), path.Base(name)}, nil
}

// Open implements fs.FS.
func (s *Snapshot) Open(name string) (fs.File, error) {
	var content []byte
	object, err := s.follow(name)
	if err == nil {
		content, err = s.read(object)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return blob{bytes.NewReader(content), path.Base(name)}, nil
}

// follow gives the object at a path, through any links to other files of the commit.
func (s *Snapshot) follow(name string) (string, error) {
	const mostLinks = 8
	for range mostLinks {
		entry, ok := s.entries[name]
		if !ok {
			return "", fs.ErrNotExist
		}
		if !entry.isLink {
			return entry.object, nil
		}
		target, err := s.read(entry.object)
		if err != nil {
			return "", err
		}
		name = path.Join(path.Dir(name), string(target))
		if path.IsAbs(string(target)) || !fs.ValidPath(name) {
			return "", errors.New("it is a link out of the repository")
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

func (s *Snapshot) read(object string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Provide != nil {
		if err := s.Provide(object); err != nil {
			return nil, err
		}
	}
	if _, err := fmt.Fprintln(s.request, object); err != nil {
		return nil, err
	}
	header, _ := s.reply.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, object+" blob %d", &size); err != nil {
		s.incomplete = true
		return nil, errors.New("this clone lacks its content: fetch without --filter")
	}
	if size > text.MaxSize {
		_, err := s.reply.Discard(size + len("\n"))
		return nil, errors.Join(text.ErrTooLarge, err)
	}
	content := make([]byte, size+len("\n"))
	_, err := io.ReadFull(s.reply, content)
	return content[:size], err
}

// blob is an open file, and its own description.
type blob struct {
	*bytes.Reader
	name string
}

func (b blob) Stat() (fs.FileInfo, error) { return b, nil }
func (b blob) Name() string               { return b.name }
func (blob) Close() error                 { return nil }
func (blob) Mode() fs.FileMode            { return 0o444 }
func (blob) ModTime() time.Time           { return time.Time{} }
func (blob) IsDir() bool                  { return false }
func (blob) Sys() any                     { return nil }
