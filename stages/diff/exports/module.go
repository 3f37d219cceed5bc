package exports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/source"
)

// module is what one specifier imports, or a namespace in it.
type module struct {
	source.Exports
	file string
	// parts are further modules whose names are all this one's: the files of a Go package, or an entry point's conditions.
	parts []*module
	// load follows an import of its file; nil where that leaves the source at hand.
	load func(specifier string) *module

	// fallback answers where this one cannot, as declarations do for built JavaScript.
	fallback *module
	// isOpaque marks a style sheet or the like, which has whatever is asked of it.
	isOpaque bool
	// isTyped says that it has types as well as values.
	isTyped bool

	// dotted is a Python module's own name, and child gives its submodules.
	dotted string
	child  func(name string) *module
	// isShared marks a Python namespace package, to which other distributions add.
	isShared bool

	// flattened is filled in on first use.
	flattened *table
}

// table maps every name of a module to the one that declares it, which differs after `export *`.
type table struct {
	owners map[string]*module
	// onlyTypes marks the names that arrive through `export type *` alone.
	onlyTypes map[string]bool
	// starred are the modules whose names it takes with a star. Those of Python pass on their submodules too.
	starred []*module
	// doubt says why there may be more names; empty when there are none.
	doubt string
}

func (m *module) table() *table {
	if m.flattened == nil {
		m.flattened = &table{owners: map[string]*module{}, onlyTypes: map[string]bool{}}
		m.flattened.add(visit{module: m}, false, map[visit]bool{})
	}
	return m.flattened
}

// visit is a module, and whether the way to it passes on only types.
type visit struct {
	*module
	onlyTypes bool
}

func (t *table) add(m visit, byStar bool, seen map[visit]bool) {
	if seen[m] {
		return
	}
	seen[m] = true
	if m.Open != "" {
		t.doubt = cmp.Or(t.doubt, m.file+" "+m.Open)
	}
	for name, export := range m.Names {
		isHidden := byStar && (export.Unlisted || name == "default")
		if isHidden || t.owners[name] != nil && !t.onlyTypes[name] {
			continue
		}
		t.owners[name] = m.module
		if m.onlyTypes {
			t.onlyTypes[name] = true
		} else {
			delete(t.onlyTypes, name)
		}
	}
	for _, part := range m.parts {
		t.add(visit{part, m.onlyTypes}, byStar, seen)
	}
	for _, specifier := range m.Stars {
		if passed := m.load(specifier); passed != nil {
			t.starred = append(t.starred, passed)
			t.add(visit{passed, m.onlyTypes || slices.Contains(m.TypeStars, specifier)}, true, seen)
		} else {
			t.doubt = cmp.Or(t.doubt, fmt.Sprintf("%s passes on every name of %s, which was not read", m.file, specifier))
		}
	}
}

func (m *module) names() []string { return slices.Sorted(maps.Keys(m.table().owners)) }

type presence uint8

const (
	unknown presence = iota
	absent
	present
)

// symbol is what a module has under one name.
type symbol struct {
	presence
	// doubt says why its presence is unknown.
	doubt string
	// file and line are where it is declared.
	file      string
	line      int
	signature *source.Signature
	// members is set for a module, namespace or enum.
	members           *module
	isPrivate, isType bool
}

// longestChain ends a cycle of re-exports.
const longestChain = 32

func (m *module) find(name string) symbol { return m.findWithin(name, longestChain) }

func (m *module) findWithin(name string, steps int) symbol {
	owner := m.table().owners[name]
	if m.isOpaque || steps == 0 {
		return symbol{presence: present, file: m.file, line: 1}
	}
	if owner != nil {
		found := owner.follow(name, steps)
		found.isType = found.isType || m.table().onlyTypes[name]
		return found
	}
	if child := m.childNamed(name); child != nil {
		return symbol{presence: present, file: child.file, line: 1, members: child}
	}
	if m.child != nil && slices.ContainsFunc(m.table().starred, func(other *module) bool { return other.childNamed(name) != nil }) {
		return symbol{presence: present, file: m.file, line: 1, isPrivate: true}
	}
	switch {
	case name == "default" && m.isDefault():
		return symbol{presence: present, file: m.file, line: 1, members: m}
	case m.table().doubt == "":
		return symbol{presence: absent}
	case m.fallback != nil:
		return m.fallback.findWithin(name, steps-1)
	default:
		return symbol{doubt: m.table().doubt}
	}
}

func (m *module) isUnlisted(name string) bool {
	owner := m.table().owners[name]
	return owner != nil && owner.Names[name].Unlisted
}

func (m *module) childNamed(name string) *module {
	if m.child == nil {
		return nil
	}
	return m.child(name)
}

func (m *module) isDefault() bool {
	return m.IsDefault || slices.ContainsFunc(m.parts, (*module).isDefault)
}

// follow goes from one of the module's own names to its declaration.
func (m *module) follow(name string, steps int) symbol {
	export := m.Names[name]
	found := symbol{presence: present, file: m.file, line: export.Line, signature: export.Signature, isPrivate: export.Private, isType: export.IsType}
	if export.Members != nil {
		found.members = &module{Exports: *export.Members, file: m.file, load: m.load, isTyped: true}
	}
	if export.From == "" {
		return found
	}
	origin := m.load(export.From)
	switch {
	case origin == nil:
	case export.Original == "":
		found.members = origin
	case origin == m && export.Original == name:
		found.members = m.childNamed(name) // Python's `from . import name`.
	default:
		original := origin.findWithin(export.Original, steps-1)
		// A re-export of a name that is gone exports nothing. A default import may be made up by the compiler,
		// and the types of a JavaScript package may be declared by another.
		mayBeElsewhere := origin.isShared || m.isTyped && !origin.isTyped && !strings.HasPrefix(export.From, ".")
		isGone := original.presence == absent && export.Original != "default" && !mayBeElsewhere
		if original.presence == present || isGone {
			original.isPrivate, original.isType = found.isPrivate, found.isType || original.isType
			return original
		}
	}
	return found
}
