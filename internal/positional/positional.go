// Package positional migrates the CBOR of version 0.1.0, which stored some structs as arrays.
// Each such array becomes a map in which a field's key is its position, counted from 1.
// A value that is already keyed stays as it is. Nothing else knows the old form.
package positional

import "errors"

// shape says where the old arrays are inside a value. A nil shape has none.
type shape struct {
	// wasArray marks a struct that was stored as an array.
	wasArray bool
	fields   map[uint64]*shape
	// item is the shape of a list's items.
	item *shape
}

type fields = map[uint64]*shape

func array(f fields) *shape   { return &shape{wasArray: true, fields: f} }
func keyed(f fields) *shape   { return &shape{fields: f} }
func list(item *shape) *shape { return &shape{item: item} }

func reference() *shape { return keyed(fields{5: array(nil)}) }

func facts() *shape {
	span, needs, mentions, owners := array(nil), list(array(nil)), list(array(nil)), list(array(nil))
	packages, importers := list(array(fields{3: span})), list(array(fields{3: needs}))
	lock := keyed(fields{2: packages, 3: importers, 4: needs})
	calls, overrides := list(keyed(fields{6: mentions})), list(keyed(fields{3: reference()}))
	return keyed(fields{1: list(reference()), 2: lock, 6: calls, 7: mentions, 9: owners, 24: overrides})
}

// Migration rewrites one stored value.
type Migration func(stored []byte) ([]byte, error)

// Reference migrates a dep.Reference.
func Reference() Migration { return reference().migrate }

// Facts migrates a dep.Facts.
func Facts() Migration { return facts().migrate }

// Snapshot migrates the files that a team shares for one repository.
func Snapshot() Migration { return list(keyed(fields{2: facts()})).migrate }

// Advisory migrates an advisory.Advisory.
func Advisory() Migration {
	ranges := list(array(nil))
	return keyed(fields{8: list(keyed(fields{2: ranges, 6: ranges}))}).migrate
}

// The major types of RFC 8949 that have content after their head.
const (
	majorBytes = 2
	majorText  = 3
	majorArray = 4
	majorMap   = 5
	majorTag   = 6
)

const (
	// maxInline is the largest number that fits in a head's first byte.
	maxInline = 23
	maxDepth  = 32
)

var errDamaged = errors.New("the stored CBOR is damaged")

// rewriter works on bytes, because decoding a large index and encoding it again would take minutes.
type rewriter struct{ in, out []byte }

func (s *shape) migrate(stored []byte) ([]byte, error) {
	r := rewriter{in: stored, out: make([]byte, 0, len(stored)+len(stored)/2)}
	if !r.value(s, 0) || len(r.in) > 0 {
		return nil, errDamaged
	}
	return r.out, nil
}

func (r *rewriter) move(size uint64) bool {
	if size > uint64(len(r.in)) {
		return false
	}
	r.out = append(r.out, r.in[:size]...)
	r.in = r.in[size:]
	return true
}

// head copies the start of a value, and gives its type and its number, which is often a length.
func (r *rewriter) head() (major byte, number uint64, ok bool) {
	start := r.in
	if !r.move(1) {
		return 0, 0, false
	}
	major, info := start[0]>>5, start[0]&31
	if info <= maxInline {
		return major, uint64(info), true
	}
	size := uint64(1) << (info - maxInline - 1)
	if size > 8 || !r.move(size) {
		return 0, 0, false
	}
	for _, b := range start[1 : 1+size] {
		number = number<<8 | uint64(b)
	}
	return major, number, true
}

func (r *rewriter) value(s *shape, depth int) bool {
	if s == nil {
		s = &shape{}
	}
	headAt := len(r.out)
	major, count, ok := r.head()
	switch {
	case !ok || depth > maxDepth || major == majorTag:
		return false
	case major == majorBytes || major == majorText:
		return r.move(count)
	case major == majorArray && s.wasArray:
		r.out[headAt] = majorMap<<5 | r.out[headAt]&31
		for key := uint64(1); ok && key <= count; key++ {
			r.out = append(r.out, byte(key))
			ok = key <= maxInline && r.value(s.fields[key], depth+1)
		}
	case major == majorArray:
		for ; ok && count > 0; count-- {
			ok = r.value(s.item, depth+1)
		}
	case major == majorMap:
		for ; ok && count > 0; count-- {
			keyMajor, key, hasKey := r.head()
			ok = hasKey && keyMajor == 0 && r.value(s.fields[key], depth+1)
		}
	}
	return ok
}
