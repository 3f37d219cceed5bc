// Package ocitest builds images and serves them on loopback, for tests and for the grader.
package ocitest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
)

const mediaType = "application/vnd.oci.image."

// Descriptor is a descriptor's JSON.
type Descriptor = map[string]any

// Blobs is content by its digest.
type Blobs map[string][]byte

// Add keeps content, whose media type ends in kind.
func (b Blobs) Add(kind string, content []byte) Descriptor {
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256(content))
	b[digest] = content
	return Descriptor{"mediaType": mediaType + kind, "digest": digest, "size": len(content)}
}

// AddJSON is Add for a value.
func (b Blobs) AddJSON(kind string, value any) Descriptor {
	content, _ := json.Marshal(value) // Maps of plain values always encode.
	return b.Add(kind, content)
}

// Image adds an image for one architecture, with the lowest layer first.
func (b Blobs) Image(architecture string, layers ...[]byte) Descriptor {
	platform := map[string]string{"os": "linux", "architecture": architecture}
	described := lists.Map(layers, func(layer []byte) Descriptor { return b.Add("layer.v1.tar+gzip", layer) })
	config := Descriptor{"os": "linux", "architecture": architecture, "rootfs": Descriptor{"type": "layers", "diff_ids": lists.Map(layers, diffID)}}
	image := b.Manifest(b.AddJSON("config.v1+json", config), described...)
	image["platform"] = platform
	return image
}

// Manifest adds a manifest as it is given.
func (b Blobs) Manifest(config Descriptor, layers ...Descriptor) Descriptor {
	return b.AddJSON("manifest.v1+json", Descriptor{"schemaVersion": 2, "mediaType": mediaType + "manifest.v1+json", "config": config, "layers": layers})
}

// Index adds an index.
func (b Blobs) Index(manifests ...Descriptor) Descriptor {
	return b.AddJSON("index.v1+json", Descriptor{"schemaVersion": 2, "mediaType": mediaType + "index.v1+json", "manifests": manifests})
}

// Layout gives a tar file in the OCI layout.
func (b Blobs) Layout(images ...Descriptor) []byte {
	files := []string{"oci-layout", `{"imageLayoutVersion":"1.0.0"}`, "index.json", string(b[Digest(b.Index(images...))])}
	for _, digest := range slices.Sorted(maps.Keys(b)) {
		files = append(files, "blobs/"+strings.Replace(digest, ":", "/", 1), string(b[digest]))
	}
	return Tar(files...)
}

// Digest is that of a descriptor.
func Digest(d Descriptor) string { return d["digest"].(string) }

// Tar takes a name and a content for each file. A content of "-> TARGET" makes a symbolic link, and "=> TARGET" a hard one.
func Tar(files ...string) []byte {
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	for file := range slices.Chunk(files, 2) {
		header, content := &tar.Header{Name: file[0], Mode: 0o644}, file[1]
		if arrow, target, _ := strings.Cut(content, " "); arrow == "->" || arrow == "=>" {
			header.Typeflag, header.Linkname, content = map[string]byte{"->": tar.TypeSymlink, "=>": tar.TypeLink}[arrow], target, ""
		}
		header.Size = int64(len(content))
		// A buffer takes every write.
		_ = archive.WriteHeader(header)
		_, _ = archive.Write([]byte(content))
	}
	archive.Close()
	return packed.Bytes()
}

// Gzip compresses.
func Gzip(content []byte) []byte {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, _ = zipper.Write(content) // A buffer takes every write.
	zipper.Close()
	return packed.Bytes()
}

// Layer is a compressed Tar.
func Layer(files ...string) []byte { return Gzip(Tar(files...)) }

// diffID is the digest of a layer without its gzip.
func diffID(layer []byte) string {
	const most = 1 << 20 // A test's bomb needs no true one.
	if plain, err := gzip.NewReader(bytes.NewReader(layer)); err == nil {
		layer, _ = io.ReadAll(io.LimitReader(plain, most))
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(layer))
}
