package share

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/fxamacker/cbor/v2"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/positional"
)

// Format numbers the form of a snapshot. Every release reads all earlier ones.
const Format = 2

// maxSize bounds a snapshot once unpacked.
const maxSize = 256 << 20

// packedFile leaves out a file's inputs, which tell of one machine's disk.
type packedFile struct {
	Path  string    `cbor:"1,keyasint"`
	Facts dep.Facts `cbor:"2,keyasint"`
}

// Snapshot is all that is kept of a repository without its checkout.
type Snapshot struct {
	Files []dep.File
	// Imports are its importers as source.PackImporters gives them; nil where they were not read.
	Imports []byte
}

// Pack gives the form in which a snapshot is shared: gzip of two CBOR items, the files and the imports. Format 1 has only the first.
func Pack(snapshot Snapshot) ([]byte, error) {
	packed := make([]packedFile, len(snapshot.Files))
	for i, file := range snapshot.Files {
		packed[i] = packedFile{file.Path, file.Facts}
	}
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	encoder := cbor.NewEncoder(zipper)
	err := errors.Join(encoder.Encode(packed), encoder.Encode(snapshot.Imports), zipper.Close())
	return out.Bytes(), err
}

// Unpack reverses Pack, and refuses what no run of ours could have made.
func Unpack(packed []byte) (snapshot Snapshot, err error) {
	unzipper, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return snapshot, err
	}
	raw, err := io.ReadAll(io.LimitReader(unzipper, maxSize+1))
	if err != nil {
		return snapshot, err
	} else if len(raw) > maxSize {
		return snapshot, fmt.Errorf("it is over the limit of %d MiB", maxSize>>20)
	}
	var files cbor.RawMessage
	rest, err := dep.DecodeFirst(raw, &files)
	if err == nil && len(rest) > 0 {
		err = dep.Decode(rest, &snapshot.Imports)
	}
	if err == nil {
		snapshot.Files, err = unpackFiles(files)
	}
	return snapshot, err
}

func unpackFiles(raw []byte) ([]dep.File, error) {
	raw, err := positional.Snapshot()(raw)
	if err != nil {
		return nil, err
	}
	var packed []packedFile
	if err := dep.Decode(raw, &packed); err != nil {
		return nil, err
	}
	files := make([]dep.File, len(packed))
	for i, file := range packed {
		if !fs.ValidPath(file.Path) || file.Facts.Lock != nil && !file.Facts.Lock.IsWhole() {
			return nil, fmt.Errorf("its copy of %s is damaged", file.Path)
		}
		files[i] = dep.File{Path: file.Path, Facts: file.Facts}
		files[i].PlaceReferences()
	}
	return files, nil
}
