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

// Pack gives the form in which a repository's facts are shared: gzip of CBOR.
func Pack(files []dep.File) ([]byte, error) {
	packed := make([]packedFile, len(files))
	for i, file := range files {
		packed[i] = packedFile{file.Path, file.Facts}
	}
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	err := errors.Join(cbor.NewEncoder(zipper).Encode(packed), zipper.Close())
	return out.Bytes(), err
}

// Unpack reverses Pack, and refuses what no run of ours could have made.
func Unpack(snapshot []byte) ([]dep.File, error) {
	unzipper, err := gzip.NewReader(bytes.NewReader(snapshot))
	if err != nil {
		return nil, err
	}
	raw, err := io.ReadAll(io.LimitReader(unzipper, maxSize+1))
	if err != nil {
		return nil, err
	} else if len(raw) > maxSize {
		return nil, fmt.Errorf("it is over the limit of %d MiB", maxSize>>20)
	}
	raw, err = positional.Snapshot()(raw)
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
