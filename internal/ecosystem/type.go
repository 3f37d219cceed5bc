package ecosystem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/version"
)

// Type is a kind of artifact. Its value is stored, and printed in JSON.
type Type string

// OSV is OSV's name for the type; empty when OSV does not cover it.
func (t Type) OSV() string { return Of(t).OSV }

// Versions is how the type orders versions and writes ranges.
func (t Type) Versions() *version.Scheme { return Of(t).Versions }

// Types lists every type that a repository can declare.
func Types() []Type { return typesOf(func(e *Ecosystem) bool { return e.Distribution == "" }) }

// Covered lists the types that OSV has advisories for, with those of images' packages.
func Covered() []Type { return typesOf(func(e *Ecosystem) bool { return e.OSV != "" }) }

func typesOf(wanted func(*Ecosystem) bool) []Type {
	var types []Type
	for _, e := range All() {
		if wanted(e) {
			types = append(types, e.Type)
		}
	}
	return types
}

// OfOSV gives the type that OSV calls so, in any case.
func OfOSV(name string) (Type, bool) {
	for _, e := range All() {
		if e.OSV != "" && strings.EqualFold(e.OSV, name) {
			return e.Type, true
		}
	}
	return "", false
}

// ParseType checks a type that a user named.
func ParseType(name string) (Type, error) {
	if !slices.Contains(Types(), Type(name)) {
		return "", fmt.Errorf("unknown type %q: use one of %v", name, Types())
	}
	return Type(name), nil
}

// ParseCovered finds the types that a user named, by OSV's name or ours. With no names it gives all that OSV covers.
func ParseCovered(names []string) ([]Type, error) {
	covered := Covered()
	if len(names) == 0 {
		return covered, nil
	}
	var types []Type
	for _, name := range names {
		i := slices.IndexFunc(covered, func(t Type) bool { return string(t) == name || strings.EqualFold(t.OSV(), name) })
		if i < 0 {
			return nil, fmt.Errorf("unknown ecosystem %q: use one of %v, or OSV's name for it", name, covered)
		}
		types = append(types, covered[i])
	}
	return types, nil
}

// OSVNames lists the covered ecosystems for a message.
func OSVNames() string {
	var names []string
	for _, t := range Covered() {
		names = append(names, t.OSV())
	}
	return strings.Join(names, ", ")
}
