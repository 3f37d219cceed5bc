package dep

import (
	"reflect"
	"strings"
	"testing"
)

// The encoder silently leaves out both of two fields that share a key.
func TestNoStoredKeyIsUsedTwice(t *testing.T) {
	seen := map[reflect.Type]bool{}
	var check func(stored reflect.Type)
	check = func(stored reflect.Type) {
		for stored.Kind() == reflect.Pointer || stored.Kind() == reflect.Slice || stored.Kind() == reflect.Map {
			stored = stored.Elem()
		}
		if stored.Kind() != reflect.Struct || seen[stored] {
			return
		}
		seen[stored] = true
		owners := map[string]string{}
		for _, field := range reflect.VisibleFields(stored) {
			key, _, _ := strings.Cut(field.Tag.Get("cbor"), ",")
			if key == "" || key == "-" || isInKeyedField(stored, field) {
				continue
			}
			if other, isTaken := owners[key]; isTaken {
				t.Errorf("%s: %s and %s both have the key %s", stored, other, field.Name, key)
			}
			owners[key] = field.Name
			check(field.Type)
		}
	}
	check(reflect.TypeFor[Facts]())
	check(reflect.TypeFor[Inputs]())
}

// isInKeyedField reports whether a field comes from an embedded struct that is stored as a map of its own.
func isInKeyedField(stored reflect.Type, field reflect.StructField) bool {
	return len(field.Index) > 1 && stored.Field(field.Index[0]).Tag.Get("cbor") != ""
}
