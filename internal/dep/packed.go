package dep

import "github.com/fxamacker/cbor/v2"

// Packed is the facts of a repository's files in their stored form, which takes a tenth of the memory.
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
		packed[i] = packedFile{file.Path, facts}
	}
	return packed, nil
}

// Unpack gives the files again.
func (p Packed) Unpack() ([]File, error) {
	files := make([]File, len(p))
	for i, file := range p {
		files[i].Path = file.path
		if err := Decode(file.facts, &files[i].Facts); err != nil {
			return nil, err
		}
		files[i].PlaceReferences()
	}
	return files, nil
}
