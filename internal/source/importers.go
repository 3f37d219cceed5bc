package source

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/fxamacker/cbor/v2"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// Importer is one file with its imports of other people's packages. It holds names and lines, and no source.
// The cbor keys are the index's stored form: add new ones, and never reuse one.
type Importer struct {
	Path    string   `cbor:"1,keyasint"`
	Imports []Import `cbor:"2,keyasint,omitempty"`
	// Unread says why the file, or the folder, could not be read; empty if it was.
	Unread string `cbor:"3,keyasint,omitempty"`
}

// IsExternal reports whether an import leaves the repository. It is false for the best-known parts of a standard library too.
func (t *Tree) IsExternal(importer, specifier string) bool {
	switch {
	case specifier == "" || specifier[0] == '.' || specifier[0] == '/':
		return false
	case TypeOf(importer) == ecosystem.PythonPackage:
		return !isStandardPython(specifier) && !t.hasPythonModule(importer, specifier)
	case TypeOf(importer) == ecosystem.NPMPackage:
		// An address may hold credentials, and a folder of the repository is no package.
		return !strings.ContainsAny(specifier, ":#") && len(t.Resolve(importer, specifier).Files) == 0
	default:
		return true
	}
}

// hasPythonModule looks for a module in each folder above a file that may be on Python's path.
func (t *Tree) hasPythonModule(importer, dotted string) bool {
	parts := strings.Split(dotted, ".")
	for _, dir := range Upward(path.Dir(importer), ".") {
		if dir != "." && t.Has(dir+"/__init__.py") {
			continue
		}
		if t.hasPythonModuleIn(dir, parts) || t.hasPythonModuleIn(path.Join(dir, "src"), parts) {
			return true
		}
	}
	return false
}

// hasPythonModuleIn goes down through folders without an __init__.py, to which other distributions may add.
// Such a folder is no module by itself, since Python prefers an installed package of its name.
func (t *Tree) hasPythonModuleIn(dir string, parts []string) bool {
	for _, part := range parts {
		dir = path.Join(dir, part)
		if t.Has(dir+".py") || t.Has(dir+"/__init__.py") {
			return true
		}
	}
	return false
}

// Providers lists the artifacts that an import of a file can come from, going by its name alone.
func Providers(importer, specifier string) (artifacts []dep.Artifact) {
	kind := TypeOf(importer)
	if kind == ecosystem.NPMPackage {
		name, _ := splitPackage(specifier)
		return []dep.Artifact{{Type: kind, Name: name}}
	}
	separator := "/"
	if kind == ecosystem.PythonPackage {
		separator = "."
	}
	parts := strings.Split(specifier, separator)
	for i := range parts {
		artifacts = append(artifacts, dep.Artifact{Type: kind, Name: strings.Join(parts[:i+1], separator)}.Canonical())
	}
	return artifacts
}

// maxPacked bounds a repository's importers once unpacked.
const maxPacked = 256 << 20

// PackImporters gives the form in which importers are stored and shared: gzip of CBOR. It is never empty.
func PackImporters(importers []Importer) ([]byte, error) {
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	err := errors.Join(cbor.NewEncoder(zipper).Encode(importers), zipper.Close())
	return out.Bytes(), err
}

// UnpackImporters reverses PackImporters, and refuses what no run of ours could have made.
func UnpackImporters(packed []byte) (importers []Importer, err error) {
	unzipper, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	raw, err := io.ReadAll(io.LimitReader(unzipper, maxPacked))
	if err != nil {
		return nil, err
	}
	if err := dep.Decode(raw, &importers); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(importers, func(i Importer) bool { return !fs.ValidPath(i.Path) }); i >= 0 {
		return nil, fmt.Errorf("the imports of %q are damaged", importers[i].Path)
	}
	return importers, nil
}
