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
)

// Snapshot is the files of one commit, as an fs.FS with no folders. No filter runs on them.
type Snapshot struct {
	objects map[string]string

	mu      sync.Mutex
	reader  *exec.Cmd
	request io.WriteCloser
	reply   *bufio.Reader
}

// Snapshot opens a commit. The caller closes it.
func (c Checkout) Snapshot(ctx context.Context, commit string) (*Snapshot, error) {
	entries, err := c.records(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{objects: map[string]string{}, reader: c.command(ctx, "cat-file", "--batch")}
	for _, entry := range entries {
		head, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(head); strings.HasPrefix(head, "100") {
			s.objects[name] = fields[2]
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

// Paths lists the regular files, sorted.
func (s *Snapshot) Paths() []string { return slices.Sorted(maps.Keys(s.objects)) }

// Close ends the git process.
func (s *Snapshot) Close() error { return errors.Join(s.request.Close(), s.reader.Wait()) }

// Open implements fs.FS.
func (s *Snapshot) Open(name string) (fs.File, error) {
	object, ok := s.objects[name]
	if !ok {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	content, err := s.read(object)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return blob{bytes.NewReader(content), path.Base(name)}, nil
}

func (s *Snapshot) read(object string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := fmt.Fprintln(s.request, object); err != nil {
		return nil, err
	}
	header, _ := s.reply.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, object+" blob %d", &size); err != nil {
		return nil, errors.New("this clone lacks its content: fetch without --filter")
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
