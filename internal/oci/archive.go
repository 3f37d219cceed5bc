package oci

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
)

// Archive is the path of an OCI layout, as a folder or a tar file, or of what `docker save` or `docker export` wrote.
// A tar file may be compressed.
type Archive string

// IsArchive goes by the content.
func IsArchive(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		_, markErr := os.Stat(filepath.Join(name, "oci-layout"))
		_, gitErr := os.Stat(filepath.Join(name, ".git"))
		return markErr == nil && gitErr != nil
	}
	entries, closeAll, err := Archive(name).entries()
	if err != nil {
		return false
	}
	defer closeAll()
	_, err = entries.Next()
	return err == nil
}

// Archived is one image of an archive.
type Archived struct {
	// Label tells it from the others; empty for the only one.
	Label string
	// Digest is empty in the formats that have none.
	Digest string
	Read   func(context.Context) (dep.ImageContents, error)
}

// Images lists what the archive holds.
func (a Archive) Images() ([]Archived, error) {
	images, err := a.layoutImages()
	if errors.Is(err, fs.ErrNotExist) {
		images, err = a.savedImages()
	}
	if errors.Is(err, fs.ErrNotExist) {
		whole := func() (io.ReadCloser, error) { return os.Open(string(a)) }
		return []Archived{{Read: func(ctx context.Context) (dep.ImageContents, error) {
			return readLayers(ctx, []layer{whole}, platform{})
		}}}, nil
	}
	const mostImages = 100
	switch {
	case err != nil:
		return nil, err
	case len(images) == 0 || len(images) > mostImages:
		return nil, fmt.Errorf("it lists %d images, where 1 to %d are read", len(images), mostImages)
	case len(images) == 1:
		images[0].Label = ""
	}
	return images, nil
}

func (a Archive) layoutImages() ([]Archived, error) {
	var index manifest
	if err := a.readJSON("index.json", &index); err != nil {
		return nil, err
	}
	listed := slices.DeleteFunc(index.Manifests, isAttestation)
	labels := lists.Distinct(lists.Map(listed, labelOf))
	if chosen, err := choosePlatform(listed); err == nil && len(labels) == 1 && chosen.Platform.OS != "" {
		listed = []Descriptor{chosen} // They are the platforms of one image.
	}
	listed = lists.DistinctBy(listed, func(d Descriptor) string { return d.Digest })
	return lists.Map(listed, func(d Descriptor) Archived {
		label := labelOf(d)
		if len(labels) < len(listed) {
			label += "@" + d.Digest
		}
		return Archived{Label: label, Digest: d.Digest, Read: func(ctx context.Context) (dep.ImageContents, error) {
			contents, err := Read(ctx, a, d.Digest)
			if !errors.Is(err, fs.ErrNotExist) {
				return contents, err
			}
			// Docker saves an index of all platforms with the layers of one, which its own manifest names.
			if saved, _ := a.savedImages(); len(saved) == 1 && len(listed) == 1 {
				return saved[0].Read(ctx)
			}
			return contents, err
		}}
	}), nil
}

func labelOf(d Descriptor) string {
	return cmp.Or(d.Annotations["io.containerd.image.name"], d.Annotations["org.opencontainers.image.ref.name"])
}

func (a Archive) savedImages() ([]Archived, error) {
	var saved []struct {
		Config           string
		RepoTags, Layers []string
	}
	if err := a.readJSON("manifest.json", &saved); err != nil {
		return nil, err
	}
	var images []Archived
	for _, image := range saved {
		layers := lists.Map(image.Layers, func(name string) layer { return func() (io.ReadCloser, error) { return a.open(name) } })
		label := append(image.RepoTags, path.Base(image.Config))[0]
		images = append(images, Archived{Label: label, Read: func(ctx context.Context) (dep.ImageContents, error) {
			var config platform
			if err := a.readJSON(image.Config, &config); err != nil {
				return dep.ImageContents{}, err
			}
			return readLayers(ctx, layers, config)
		}})
	}
	return images, nil
}

// Manifest is Blob: a layout keeps both alike.
func (a Archive) Manifest(ctx context.Context, digest string) (io.ReadCloser, error) {
	return a.Blob(ctx, digest)
}

// Blob opens a file of the layout.
func (a Archive) Blob(_ context.Context, digest string) (io.ReadCloser, error) {
	return a.open("blobs/" + strings.Replace(digest, ":", "/", 1))
}

func (a Archive) readJSON(name string, into any) error {
	file, err := a.open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := json.UnmarshalRead(io.LimitReader(file, maxManifestSize), into); err != nil {
		return fmt.Errorf("%q is not valid: %w", name, err)
	}
	return nil
}

// member is a file inside a tar file.
type member struct {
	io.Reader
	close func()
}

func (m member) Close() error {
	m.close()
	return nil
}

// open follows the links with which `docker save` shares a layer.
func (a Archive) open(name string) (io.ReadCloser, error) {
	if info, err := os.Stat(string(a)); err == nil && info.IsDir() {
		return os.OpenInRoot(string(a), name)
	}
	for range maxIndexDepth {
		entries, closeAll, err := a.entries()
		if err != nil {
			return nil, err
		}
		header, err := seek(entries, cleanPath(name))
		if err == nil && header.Linkname == "" {
			return member{entries, closeAll}, nil
		}
		closeAll()
		if err != nil {
			return nil, err
		}
		name = header.Linkname
		if header.Typeflag == tar.TypeSymlink {
			name = path.Join(path.Dir(header.Name), name)
		}
	}
	return nil, fmt.Errorf("%q is one link too many", name)
}

func seek(entries *tar.Reader, name string) (*tar.Header, error) {
	for range maxEntries {
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil, fmt.Errorf("%q: %w", name, fs.ErrNotExist)
		case err != nil:
			return nil, fmt.Errorf("the archive is cut short or damaged: %w", err)
		case cleanPath(header.Name) == name:
			return header, nil
		}
	}
	return nil, fmt.Errorf("the archive has more than %d files", maxEntries)
}

// entries starts at the first. A plain file is given to the tar reader as it is, which then seeks past what is not wanted.
func (a Archive) entries() (entries *tar.Reader, closeAll func(), err error) {
	file, err := os.Open(string(a))
	if err != nil {
		return nil, nil, err
	}
	head := make([]byte, len(zstdMagic))
	if _, err := file.ReadAt(head, 0); err != nil || !strings.HasPrefix(string(head), gzipMagic) && string(head) != zstdMagic {
		return tar.NewReader(seekableTar{wholeTar{file}, file}), func() { file.Close() }, nil
	}
	plain, err := decompress(file)
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return tar.NewReader(wholeTar{plain}), func() {
		plain.Close()
		file.Close()
	}, nil
}

// wholeTar fails where a tar file ends before its end marker. The tar reader would take one that is cut between two entries for whole.
type wholeTar struct{ io.Reader }

func (w wholeTar) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		return n, io.ErrUnexpectedEOF
	}
	return n, err
}

type seekableTar struct {
	wholeTar
	io.Seeker
}
