package recognise

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// archived lists the files of an archive, which "-" or no name takes from standard input; nil where they cannot be known.
func (c call) archived(name string) world.Tree {
	const largest = 8 << 20
	if name == "" || name == "-" {
		return c.In.Content().Members
	}
	node := c.Follow(c.Path(name))
	if !node.IsFile() || node.Size() > largest {
		return nil
	}
	if node.Content().Origin == "" {
		return node.Content().Members
	}
	raw, err := os.ReadFile(node.Content().Origin)
	members := &memberReader{Tree: world.Tree{}, room: 4 * largest}
	if err != nil || members.zip(raw) != nil && members.tar(raw) != nil {
		return nil
	}
	return members.Tree
}

// memberReader collects files until it has no room for more bytes.
type memberReader struct {
	world.Tree
	room int64
}

func (m *memberReader) add(name string, from io.Reader) error {
	content, err := io.ReadAll(io.LimitReader(from, m.room))
	m.room -= int64(len(content))
	if m.room <= 0 {
		return errors.New("too large")
	}
	m.Tree[name] = &world.Content{Text: string(content)}
	return err
}

func (m *memberReader) zip(raw []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return err
	}
	for _, file := range archive.File {
		if !file.Mode().IsRegular() {
			continue
		}
		content, err := file.Open()
		if err == nil {
			err = errors.Join(m.add(file.Name, content), content.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *memberReader) tar(raw []byte) error {
	var plain io.Reader = bytes.NewReader(raw)
	if unzipped, err := gzip.NewReader(bytes.NewReader(raw)); err == nil {
		plain = unzipped
	}
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		if err == nil && header.Typeflag == tar.TypeReg {
			err = m.add(header.Name, archive)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
