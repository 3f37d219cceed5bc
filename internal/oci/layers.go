package oci

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// layer opens one layer, compressed or not.
type layer func() (io.ReadCloser, error)

// overlay is the files that matter, as the layers that have been read from the top leave them.
type overlay struct {
	files map[string]string
	// hidden are the paths at and under which lower layers do not show.
	hidden        map[string]bool
	kept, entries int64
}

// readLayers takes the lowest layer first, and reads from the top until the release and the database are known.
func readLayers(ctx context.Context, layers []layer, on platform) (dep.ImageContents, error) {
	if len(layers) > maxLayers {
		return dep.ImageContents{}, fmt.Errorf("it has more than %d layers", maxLayers)
	}
	o := overlay{files: map[string]string{}, hidden: map[string]bool{}}
	for i := len(layers) - 1; i >= 0 && !isComplete(o.files); i-- {
		if err := o.addBelow(ctx, layers[i]); err != nil {
			return dep.ImageContents{}, fmt.Errorf("layer %d: %w", i+1, err)
		}
	}
	contents, err := contentsOf(o.files)
	contents.Platform = on.String()
	return contents, err
}

func (o *overlay) addBelow(ctx context.Context, open layer) error {
	packed, err := open()
	if err != nil {
		return err
	}
	defer packed.Close()
	plain, err := decompress(packed)
	if err != nil {
		return err
	}
	defer plain.Close()
	// What a layer hides does not apply to its own files.
	hides := map[string]bool{}
	for entries := tar.NewReader(plain); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if err := cmp.Or(ctx.Err(), o.add(header, entries, hides)); err != nil {
			return err
		}
	}
	maps.Copy(o.hidden, hides)
	// The digest is verified at the end of the stream.
	_, err = io.Copy(io.Discard, packed)
	return err
}

func (o *overlay) add(header *tar.Header, content io.Reader, hides map[string]bool) error {
	o.entries++
	if o.entries > maxEntries {
		return fmt.Errorf("the image has more than %d files", maxEntries)
	}
	name := cleanPath(header.Name)
	folder, base := path.Split(name)
	removed, isWhiteout := strings.CutPrefix(base, ".wh.")
	switch {
	case base == ".wh..wh..opq":
		name = path.Dir(name)
	case isWhiteout:
		name = folder + removed
	case header.Typeflag == tar.TypeDir:
		return nil
	}
	if !isWanted(name) && !leadsToWanted(name) {
		return nil
	}
	hides[name] = true
	const overhead = 256
	o.kept += int64(len(name) + overhead)
	isKept := !isWhiteout && isWanted(name) && !o.isHidden(name)
	if isKept && !isRPMDatabase(name) {
		o.kept += min(header.Size, maxKeptSize)
	}
	switch {
	case o.kept > maxKeptSize:
		return fmt.Errorf("its package database is larger than %d MiB", maxKeptSize>>20)
	case !isKept:
		return nil
	case isRPMDatabase(name):
		o.files[name] = ""
	case header.Typeflag == tar.TypeReg:
		text, err := io.ReadAll(content)
		o.files[name] = string(text)
		return err
	case header.Typeflag == tar.TypeLink && !isReleaseFile(name):
		linked, isKnown := o.files[cleanPath(header.Linkname)]
		if !isKnown {
			return fmt.Errorf("%q is a link to a file that is not read", name)
		}
		o.files[name] = linked
	}
	// A symbolic link is passed over: the usual ones lead to another file that is read.
	return nil
}

func (o *overlay) isHidden(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if o.hidden[name] {
			return true
		}
	}
	return o.hidden["."]
}

// cleanPath drops a leading "./" or "/". The top is ".".
func cleanPath(name string) string { return cmp.Or(path.Clean("/" + name)[1:], ".") }
