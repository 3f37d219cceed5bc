// Package oci reads the installed packages of an image, from a registry or an archive. It unpacks nothing to disk.
// The formats are those of https://github.com/opencontainers/image-spec.
package oci

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/blastradius/blastradius/internal/dep"
)

// Descriptor points to a manifest or a blob.
type Descriptor struct {
	MediaType   string            `json:"mediaType"`
	Digest      string            `json:"digest"`
	Size        int64             `json:"size"`
	Platform    platform          `json:"platform"`
	Annotations map[string]string `json:"annotations"`
}

type platform struct {
	OS           string `json:"os"`
	Architecture string `json:"architecture"`
}

func (p platform) String() string { return strings.Trim(p.OS+"/"+p.Architecture, "/") }

// manifest is an index, which has Manifests, or one image's manifest.
type manifest struct {
	Manifests []Descriptor `json:"manifests"`
	Config    Descriptor   `json:"config"`
	Layers    []Descriptor `json:"layers"`
}

// Source gives content by its digest, which the reader has checked for its form and will verify.
type Source interface {
	Manifest(ctx context.Context, digest string) (io.ReadCloser, error)
	Blob(ctx context.Context, digest string) (io.ReadCloser, error)
}

// Read gives the contents of an image or an index. Of several platforms it reads linux/amd64, or else the first for Linux.
func Read(ctx context.Context, source Source, digest string) (dep.ImageContents, error) {
	contents, err := read(ctx, source, digest)
	contents.Digest = digest
	return contents, err
}

func read(ctx context.Context, source Source, digest string) (dep.ImageContents, error) {
	for range maxIndexDepth {
		var m manifest
		if err := readJSON(ctx, source.Manifest, digest, maxManifestSize, &m); err != nil {
			return dep.ImageContents{}, err
		}
		if len(m.Manifests) == 0 {
			return readImage(ctx, source, m)
		}
		chosen, err := choosePlatform(m.Manifests)
		if err != nil {
			return dep.ImageContents{}, err
		}
		if contents, ok := readAttestation(ctx, source, m.Manifests, chosen); ok {
			return contents, nil
		}
		digest = chosen.Digest
	}
	return dep.ImageContents{}, fmt.Errorf("its indexes are nested more than %d deep", maxIndexDepth)
}

func choosePlatform(manifests []Descriptor) (Descriptor, error) {
	for _, wanted := range []func(platform) bool{
		func(p platform) bool { return p == platform{"linux", "amd64"} },
		func(p platform) bool { return p.OS == "linux" },
		func(p platform) bool { return p.OS == "" },
	} {
		if i := slices.IndexFunc(manifests, func(d Descriptor) bool { return wanted(d.Platform) && !isAttestation(d) }); i >= 0 {
			return manifests[i], nil
		}
	}
	return Descriptor{}, errors.New("it has no image for Linux")
}

func readImage(ctx context.Context, source Source, m manifest) (dep.ImageContents, error) {
	if m.Config.Digest == "" {
		return dep.ImageContents{}, errors.New("its manifest is neither OCI's nor Docker's schema 2")
	}
	var config platform
	if err := readJSON(ctx, source.Blob, m.Config.Digest, maxManifestSize, &config); err != nil {
		return dep.ImageContents{}, err
	}
	var total int64
	layers := make([]layer, len(m.Layers))
	for i, d := range m.Layers {
		total += min(d.Size, maxImageSize+1)
		if d.Size < 0 || total > maxImageSize {
			return dep.ImageContents{}, fmt.Errorf("its layers are larger than %d GiB", maxImageSize>>30)
		}
		layers[i] = func() (io.ReadCloser, error) { return openVerified(ctx, source.Blob, d.Digest, d.Size) }
	}
	return readLayers(ctx, layers, config)
}

type opener func(ctx context.Context, digest string) (io.ReadCloser, error)

func readJSON(ctx context.Context, open opener, digest string, limit int64, into any) error {
	body, err := openVerified(ctx, open, digest, limit)
	if err != nil {
		return err
	}
	defer body.Close()
	text, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s is not valid: %w", digest, err)
	}
	return nil
}
