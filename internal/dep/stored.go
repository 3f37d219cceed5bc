package dep

import (
	"math"
	"sync"

	"github.com/fxamacker/cbor/v2"
)

// decoder accepts all that the encoder writes: a file's own bytes need not be UTF-8, and a lockfile may be huge.
var decoder = sync.OnceValue(func() cbor.DecMode {
	mode, _ := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32}.DecMode()
	return mode
})

// Decode reads the stored form of this package's types.
func Decode(stored []byte, value any) error { return decoder().Unmarshal(stored, value) }

// DecodeFirst is Decode for the first of several items. It gives the rest.
func DecodeFirst(stored []byte, value any) (rest []byte, err error) {
	return decoder().UnmarshalFirst(stored, value)
}

// PlaceReferences gives each reference its file, which the stored form leaves out.
func (f *File) PlaceReferences() {
	for i := range f.References {
		f.References[i].File = f.Path
	}
	for i := range f.Implied {
		f.Implied[i].File = f.Path
	}
}

// IsWhole reports whether every edge of a lock that was made elsewhere leads to one of its packages.
func (l *Lock) IsWhole() bool {
	whole, count := true, int32(len(l.Packages))
	check := func(needs []Need) {
		for _, need := range needs {
			whole = whole && need.Package >= Local && need.Package < count
		}
	}
	check(l.Offers)
	for _, importer := range l.Importers {
		check(importer.Needs)
	}
	for _, locked := range l.Packages {
		for _, needed := range locked.Needs {
			whole = whole && needed >= 0 && needed < count
		}
	}
	return whole
}
