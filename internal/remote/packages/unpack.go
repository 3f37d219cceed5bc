package packages

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/source"
)

// maxUnpacked bounds an archive's content.
const maxUnpacked = 1 << 30

// unpack writes the source and package.json files of an npm archive into a new folder, and every other file empty.
func unpack(archive, dir string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipper, err := gzip.NewReader(file)
	if err := errors.Join(err, os.Mkdir(dir, 0o700)); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	entries := tar.NewReader(io.LimitReader(unzipper, maxUnpacked))
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = unpackEntry(root, header, entries)
		}
		if err != nil {
			return err
		}
	}
}

func unpackEntry(root *os.Root, header *tar.Header, content io.Reader) error {
	// The archive's one top folder may have any name.
	_, name, _ := strings.Cut(path.Clean(header.Name), "/")
	if header.Typeflag != tar.TypeReg || !fs.ValidPath(name) || path.Ext(name) == ".map" {
		return nil
	}
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	if source.TypeOf(name) != "" || path.Base(name) == "package.json" {
		_, err = io.Copy(file, content)
	}
	return errors.Join(err, file.Close())
}
