package oci

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// statement is the part of an in-toto statement with an SPDX predicate that is read.
type statement struct {
	Predicate struct {
		Name     string `json:"name"`
		Packages []struct {
			Refs []struct {
				Locator string `json:"referenceLocator"`
			} `json:"externalRefs"`
		} `json:"packages"`
	} `json:"predicate"`
}

func isAttestation(d Descriptor) bool {
	return d.Annotations["vnd.docker.reference.type"] == "attestation-manifest"
}

// readAttestation follows https://docs.docker.com/build/metadata/attestations/attestation-storage.
// It is not ok whenever the layers have to be read instead.
func readAttestation(ctx context.Context, source Source, manifests []Descriptor, image Descriptor) (dep.ImageContents, bool) {
	i := slices.IndexFunc(manifests, func(d Descriptor) bool {
		return isAttestation(d) && d.Annotations["vnd.docker.reference.digest"] == image.Digest
	})
	var m manifest
	if i < 0 || readJSON(ctx, source.Manifest, manifests[i].Digest, maxManifestSize, &m) != nil {
		return dep.ImageContents{}, false
	}
	const mostTried = 8
	for _, d := range m.Layers[:min(len(m.Layers), mostTried)] {
		var found statement
		if d.Annotations["in-toto.io/predicate-type"] != "https://spdx.dev/Document" || d.Size > maxKeptSize ||
			readJSON(ctx, source.Blob, d.Digest, d.Size, &found) != nil {
			continue
		}
		// BuildKit names the image's own "sbom", and those of the context and the build stages "sbom-NAME".
		if strings.HasPrefix(found.Predicate.Name, "sbom-") {
			continue
		}
		var purls []string
		for _, pkg := range found.Predicate.Packages {
			for _, ref := range pkg.Refs {
				purls = append(purls, ref.Locator)
			}
		}
		contents, ok := contentsOfPURLs(purls)
		contents.Platform = image.Platform.String()
		return contents, ok
	}
	return dep.ImageContents{}, false
}

// contentsOfPURLs is not ok unless the system's packages all name one release, and their sources are given.
// Syft leaves out the source of a package that is its own, so one source shows that they are.
func contentsOfPURLs(purls []string) (dep.ImageContents, bool) {
	contents := dep.ImageContents{Reader: dep.ImageReader}
	hasSources := false
	for _, text := range purls {
		purl, _ := ecosystem.ParsePURL(text)
		if purl.Kind != "deb" && purl.Kind != "apk" {
			continue
		}
		system, version, _ := strings.Cut(purl.Qualifiers.Get("distro"), "-")
		isFirst := len(contents.Packages) == 0
		if purl.Type == "" || purl.Version == "" || !isFirst && (system != contents.System || version != contents.Version) {
			return contents, false
		}
		contents.Manager, contents.System, contents.Version = purl.Kind, system, version
		// A plus that was not escaped has been read as a space.
		name, sourceVersion, _ := strings.Cut(strings.ReplaceAll(purl.Qualifiers.Get("upstream"), " ", "+"), "@")
		hasSources = hasSources || name != ""
		contents.Packages = append(contents.Packages, dep.SourcePackage{Name: cmp.Or(name, purl.Name), Version: cmp.Or(sourceVersion, purl.Version)})
	}
	contents.Packages = distinct(contents.Packages)
	_, _, isMatched := contents.Release()
	return contents, isMatched && hasSources
}
