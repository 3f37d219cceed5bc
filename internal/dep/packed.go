package dep

import (
	"slices"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/snappy"
)

// Packed is the facts of a repository's files in their stored form and compressed, which takes a small part of the memory.
type Packed []packedFile

type packedFile struct {
	path  string
	facts []byte
}

// Pack leaves out the files' inputs.
func Pack(files []File) (Packed, error) {
	packed := make(Packed, len(files))
	for i, file := range files {
		facts, err := cbor.Marshal(file.Facts)
		if err != nil {
			return nil, err
		}
		// The encoder allocates for the worst case, and the clone gives that back.
		packed[i] = packedFile{file.Path, slices.Clone(snappy.Encode(nil, facts))}
	}
	return packed, nil
}

// Unpack gives the files again.
func (p Packed) Unpack() ([]File, error) {
	files := make([]File, len(p))
	for i, file := range p {
		files[i].Path = file.path
		facts, err := snappy.Decode(nil, file.facts)
		if err != nil {
			return nil, err
		}
		if err := Decode(facts, &files[i].Facts); err != nil {
			return nil, err
		}
		files[i].PlaceReferences()
	}
	return files, nil
}
