package oci

import (
	"archive/tar"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/oci/ocitest"
)

const (
	bookworm = "PRETTY_NAME=\"Debian 12\"\nID=debian\nVERSION_ID=\"12\"\n"
	alpine   = "ID=alpine\r\nVERSION_ID=3.19.1\r\n"
)

func status(name string) string {
	return "Package: " + name + "\nStatus: install ok installed\nVersion: 1\n\n"
}

func describe(contents dep.ImageContents) string {
	packages := lists.Map(contents.Packages, func(p dep.SourcePackage) string { return p.Name + "@" + p.Version })
	return strings.Join(strings.Fields(fmt.Sprint(contents.Platform, " ", contents.System, " ", contents.Version, " ", contents.Manager, " ", packages)), " ")
}

// readArchive gives a line for each image, or the error.
func readArchive(t *testing.T, content []byte) string {
	file := filepath.Join(t.TempDir(), "image")
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	if !IsArchive(file) {
		return "no archive"
	}
	images, err := Archive(file).Images()
	if err != nil {
		return err.Error()
	}
	return strings.Join(lists.Map(images, func(image Archived) string {
		contents, err := image.Read(t.Context())
		if err != nil {
			return err.Error()
		}
		return strings.TrimSpace(image.Label + " " + describe(contents))
	}), "\n")
}

func layout(layers ...[]byte) []byte {
	blobs := ocitest.Blobs{}
	return blobs.Layout(blobs.Image("amd64", layers...))
}

func TestLayers(t *testing.T) {
	base := ocitest.Layer("./etc/os-release", "-> ../usr/lib/os-release", "./usr/lib/os-release", bookworm, "./var/lib/dpkg/status", status("old"))
	distroless := ocitest.Layer("etc/os-release", bookworm, distrolessStatus+"a", "Package: a\nVersion: 1", distrolessStatus+"a.md5sums", "0 usr/a\n")
	encoder, _ := zstd.NewWriter(nil)
	for name, c := range map[string]struct {
		layers [][]byte
		want   string
	}{
		"links and prefixes":      {[][]byte{base}, "debian 12 deb [old@1]"},
		"the top layer stands":    {[][]byte{base, ocitest.Layer("/var/lib/dpkg/status", status("new"))}, "debian 12 deb [new@1]"},
		"zstd and plain":          {[][]byte{ocitest.Tar(osRelease, bookworm), encoder.EncodeAll(ocitest.Tar(dpkgStatus, status("z")), nil)}, "debian 12 deb [z@1]"},
		"an empty layer":          {[][]byte{base, ocitest.Gzip(nil), ocitest.Layer()}, "debian 12 deb [old@1]"},
		"a removed file":          {[][]byte{base, ocitest.Layer("var/lib/dpkg/.wh.status", "")}, "debian 12 []"},
		"a removed folder":        {[][]byte{base, ocitest.Layer("var/.wh.lib", "")}, "debian 12 []"},
		"a folder becomes a link": {[][]byte{base, ocitest.Layer("var/lib", "-> /data")}, "debian 12 []"},
		"an opaque top":           {[][]byte{base, ocitest.Layer(".wh..wh..opq", "")}, "[]"},
		"put back":                {[][]byte{base, ocitest.Layer("var/.wh.lib", ""), ocitest.Layer(dpkgStatus, status("new"))}, "debian 12 deb [new@1]"},
		"distroless adds up":      {[][]byte{distroless, ocitest.Layer(distrolessStatus+"b", "Package: b\nVersion: 2\n")}, "debian 12 deb [a@1 b@2]"},
		"opaque spares its own":   {[][]byte{distroless, ocitest.Layer(distrolessStatus+".wh..wh..opq", "", distrolessStatus+"b", status("b"))}, "debian 12 deb [b@1]"},
		"one package removed":     {[][]byte{distroless, ocitest.Layer(distrolessStatus+"b", status("b"), distrolessStatus+".wh.a", "")}, "debian 12 deb [b@1]"},
		"apk under usr":           {[][]byte{ocitest.Layer(osRelease, alpine, "lib", "-> usr/lib", usrAPKDatabase, "P:libssl3\nV:3.1-r0\no:openssl\n\nP:x\nV:1")}, "alpine 3.19.1 apk [openssl@3.1-r0 x@1]"},
		"no os-release":           {[][]byte{ocitest.Layer(debianVersion, "11.6\n", dpkgStatus, status("a"))}, "debian 11.6 deb [a@1]"},
		"rpm":                     {[][]byte{ocitest.Layer(osRelease, "ID=fedora", "var/lib/rpm/rpmdb.sqlite", "x")}, "fedora rpm []"},
		"lower layers not read":   {[][]byte{[]byte("no tar at all"), base}, "debian 12 deb [old@1]"},
		"sources": {[][]byte{ocitest.Layer(osRelease, bookworm, dpkgStatus, "Package: bsdutils\nSource: util-linux (2.36-8)\nVersion: 1:2.36-8\nDescription: x\n Version: 9\n\n"+
			"Package: libc6\nSource: glibc\nVersion: 2.31\n\nPackage: gone\nStatus: deinstall ok config-files\nVersion: 1\n")}, "debian 12 deb [glibc@2.31 util-linux@2.36-8]"},
	} {
		if got := readArchive(t, layout(c.layers...)); got != "linux/amd64 "+c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestArchives(t *testing.T) {
	layerOf := func(name string) []byte { return ocitest.Tar(osRelease, bookworm, dpkgStatus, status(name)) }
	blobs := ocitest.Blobs{}
	arm, amd := blobs.Image("arm64", layerOf("arm")), blobs.Image("amd64", layerOf("amd"))
	saved := ocitest.Tar("a/layer.tar", string(layerOf("a")), "b/layer.tar", "-> ../a/layer.tar", "c.json", `{"os":"linux","architecture":"amd64"}`,
		"manifest.json", `[{"Config":"c.json","RepoTags":["a:1"],"Layers":["a/layer.tar"]},{"Config":"c.json","RepoTags":["b:1"],"Layers":["b/layer.tar"]}]`)
	both := "a:1 linux/amd64 debian 12 deb [a@1]\nb:1 linux/amd64 debian 12 deb [a@1]"
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"platforms":         {blobs.Layout(arm, amd), "linux/amd64 debian 12 deb [amd@1]"},
		"a nested index":    {blobs.Layout(blobs.Index(arm, amd)), "linux/amd64 debian 12 deb [amd@1]"},
		"the only one":      {blobs.Layout(blobs.Index(arm)), "linux/arm64 debian 12 deb [arm@1]"},
		"docker save":       {saved, both},
		"compressed":        {ocitest.Gzip(saved), both},
		"docker export":     {layerOf("flat"), "debian 12 deb [flat@1]"},
		"text":              {bytes.Repeat([]byte("FROM a\n"), 200), "no archive"},
		"cut between files": {layerOf("flat")[:2048], "the archive is cut short or damaged: unexpected EOF"},
		"cut, then packed":  {ocitest.Gzip(layerOf("flat")[:2048]), "the archive is cut short or damaged: unexpected EOF"},
		"cut short":         {saved[:700], "the archive is cut short or damaged: unexpected EOF"},
	} {
		if got := readArchive(t, c.content); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	good := ocitest.Layer(osRelease, bookworm, dpkgStatus, status("a"))
	changed := func(change func(ocitest.Blobs, ocitest.Descriptor)) []byte {
		blobs := ocitest.Blobs{}
		layer := blobs.Add("layer", good)
		change(blobs, layer)
		return blobs.Layout(blobs.Manifest(blobs.AddJSON("config", ocitest.Descriptor{}), layer))
	}
	headerOf := func(name string, size int64) []byte {
		var header bytes.Buffer
		if err := tar.NewWriter(&header).WriteHeader(&tar.Header{Name: name, Size: size}); err != nil {
			t.Fatal(err)
		}
		return ocitest.Gzip(header.Bytes())
	}
	zeros := bytes.Repeat(ocitest.Gzip(make([]byte, 1<<20)), 1024)
	for want, content := range map[string][]byte{
		"does not have that digest": changed(func(b ocitest.Blobs, d ocitest.Descriptor) {
			b[ocitest.Digest(d)] = ocitest.Layer(dpkgStatus, status("b"))
		}),
		"is longer than 10 bytes": changed(func(_ ocitest.Blobs, d ocitest.Descriptor) { d["size"] = 10 }),
		"larger than 16 GiB":      changed(func(_ ocitest.Blobs, d ocitest.Descriptor) { d["size"] = 1 << 62 }),
		"is no SHA-256":           changed(func(_ ocitest.Blobs, d ocitest.Descriptor) { d["digest"] = "sha256:../../secret" }),
		"more than 256 layers":    layout(slices.Repeat([][]byte{good}, 257)...),
		"larger than 64 MiB":      layout(headerOf(dpkgStatus, 1<<30)),
		"more than 100 times":     layout(slices.Concat(headerOf("zeros", 1<<30), zeros)),
		"no name or no version":   layout(ocitest.Layer(dpkgStatus, "Package: cut")),
		"a file that is not read": layout(ocitest.Layer("other", status("a"), dpkgStatus, "=> other")),
	} {
		if got := readArchive(t, content); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAttestations(t *testing.T) {
	const libssl, zlib = "pkg:deb/debian/libssl3@3.0-1%2Bb1?upstream=openssl%403.0-1+deb12u1&distro=debian-12", "pkg:deb/debian/zlib@1:1.2?distro=debian-12"
	const fromLayers = "[layer@1]"
	for _, c := range []struct {
		documents map[string][]string
		want      string
	}{
		{map[string][]string{"sbom": {libssl, zlib, "pkg:npm/a@1"}}, "[openssl@3.0-1+deb12u1 zlib@1:1.2]"},
		{map[string][]string{"sbom-build": {libssl}}, fromLayers},
		{map[string][]string{"sbom": {zlib}}, fromLayers},
		{map[string][]string{"sbom": {libssl, "pkg:deb/debian/a@1"}}, fromLayers},
		{map[string][]string{"sbom": {"pkg:deb/ubuntu/a@1?upstream=b&distro=ubuntu-22.04"}}, fromLayers},
	} {
		blobs := ocitest.Blobs{}
		image := blobs.Image("amd64", ocitest.Layer(osRelease, bookworm, dpkgStatus, status("layer")))
		var documents []ocitest.Descriptor
		for name, purls := range c.documents {
			packages := lists.Map(purls, func(purl string) any {
				return ocitest.Descriptor{"externalRefs": []any{ocitest.Descriptor{"referenceLocator": purl}}}
			})
			document := blobs.AddJSON("in-toto", ocitest.Descriptor{"predicate": ocitest.Descriptor{"name": name, "packages": packages}})
			document["annotations"] = ocitest.Descriptor{"in-toto.io/predicate-type": "https://spdx.dev/Document"}
			documents = append(documents, document)
		}
		attestation := blobs.Manifest(blobs.AddJSON("config", ocitest.Descriptor{}), documents...)
		attestation["annotations"] = ocitest.Descriptor{"vnd.docker.reference.type": "attestation-manifest", "vnd.docker.reference.digest": ocitest.Digest(image)}
		if got := readArchive(t, blobs.Layout(blobs.Index(attestation, image))); got != "linux/amd64 debian 12 deb "+c.want {
			t.Errorf("%v: got %q, want %q", c.documents, got, c.want)
		}
	}
}

func FuzzDatabases(f *testing.F) {
	f.Add(status("a") + "P:a\nV:1\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{dpkgStatus, apkInstalled} {
			contents, _ := contentsOf(map[string]string{name: text, osRelease: text})
			if slices.ContainsFunc(contents.Packages, func(p dep.SourcePackage) bool { return p.Name == "" || p.Version == "" }) {
				t.Errorf("%s gave %v", name, contents.Packages)
			}
		}
	})
}
