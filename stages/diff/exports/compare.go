package exports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/source"
)

// Comparison is two versions of one package.
type Comparison struct {
	// Before is nil where only the new version is at hand. Whatever a consumer uses is then taken to have been there.
	Before, After *Package
	// Changed are the files that differ, sorted; nil where any may.
	Changed []string

	// homes maps each public name to the new version's modules that have it. It is built for the first hint.
	homes     map[string][]string
	turnovers map[string]turnover
}

// Effect is what happened to a module or to one of its names.
type Effect uint8

// The effects that can break a consumer.
const (
	ModuleRemoved Effect = iota
	NameRemoved
	SignatureChanged
	// ValueRemoved leaves a name to type checkers alone.
	ValueRemoved
	// PackageRenamed gives a Go package another name under the same path.
	PackageRenamed
)

// Key tells one change from another.
type Key struct {
	Effect Effect
	// Module is the specifier that imports it. Name is empty for a whole module, and dotted for a member of a namespace.
	Module, Name string
}

// Change is one difference that can break a consumer.
type Change struct {
	Key
	// File and Line are in the earlier version for what was removed, and otherwise in the new one.
	File string
	Line int
	// IsPrivate marks what Python code can import, though it is not meant to.
	IsPrivate bool

	was, now *source.Signature
}

// Prefixes are the specifiers with which every import of the package starts.
func (c *Comparison) Prefixes() []string { return cmp.Or(c.Before, c.After).prefixes() }

// separator is what follows a prefix in a longer specifier.
func (p *Package) separator() string {
	if p.Type == ecosystem.PythonPackage {
		return "."
	}
	return "/"
}

// Changes lists what can break, in the order of their places.
// An npm package's modules beside its entry points are found only through their imports, by Judge.
func (c *Comparison) Changes() (changes []Change) {
	for _, specifier := range c.Before.specifiers(c.Changed) {
		before, after := c.Before.module(specifier, true), c.After.module(specifier, true)
		if before == nil {
			continue
		}
		if after == nil {
			changes = append(changes, moduleRemoved(specifier, before))
			continue
		}
		if change, ok := packageRenamed(specifier, before, after); ok {
			changes = append(changes, change)
		}
		for _, name := range before.names() {
			if change, _, ok := compareName(Key{Module: specifier}, before, after, name); ok {
				changes = append(changes, change)
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return changes
}

// MayBreakMore reports whether some import may break by more than Changes lists: a changed file offers less than it did,
// or a module that may have changed has names that syntax does not show.
func (c *Comparison) MayBreakMore() bool {
	return c.narrowsAFile() || slices.ContainsFunc(c.Before.specifiers(c.Changed), func(specifier string) bool {
		before, after := c.Before.module(specifier, true), c.After.module(specifier, true)
		return before != nil && before.table().doubt != "" || after != nil && after.table().doubt != ""
	})
}

// narrowsAFile looks only at the files that Changes has read.
func (c *Comparison) narrowsAFile() bool {
	return slices.ContainsFunc(c.Changed, func(file string) bool {
		before, wasRead := c.Before.Files.parsed[file]
		after, isRead := c.After.Files.parsed[file]
		return wasRead && isRead && Narrows(before, after)
	})
}

func packageRenamed(specifier string, before, after *module) (change Change, isRenamed bool) {
	if before == nil || before.Package == "" || after.Package == "" {
		return change, false
	}
	isKept := slices.ContainsFunc(after.parts, func(file *module) bool { return file.Package == before.Package })
	return Change{Key: Key{Effect: PackageRenamed, Module: specifier}, File: after.file, Line: 1}, !isKept
}

func moduleRemoved(specifier string, before *module) Change {
	change := Change{Key: Key{Effect: ModuleRemoved, Module: specifier}, Line: 1}
	if before != nil {
		change.File, change.IsPrivate = before.file, before.dotted != "" && isPrivateModule(before.dotted)
	}
	return change
}

// step is one name, looked up in both versions.
type step struct{ was, now symbol }

// compareName finds what happened to one name of a module or namespace, which the key names. Before may be nil.
func compareName(in Key, before, after *module, name string) (change Change, found step, isChanged bool) {
	found.now = after.find(name)
	if before != nil {
		found.was = before.find(name)
	}
	if found.now.presence == absent && before != nil && before.isTyped && !after.isTyped {
		found.now = symbol{doubt: after.file + " leads to no type declarations"}
	}
	was, now := found.was, found.now
	change = Change{Key: Key{NameRemoved, in.Module, in.Name + name}, File: was.file, Line: was.line}
	if after.dotted != "" {
		change.Module, change.Name = after.dotted, name
		change.IsPrivate = was.isPrivate || isPrivateModule(after.dotted)
	}
	switch {
	case now.presence == absent && was.members != nil && was.members.dotted == after.dotted+"."+name:
		return moduleRemoved(was.members.dotted, was.members), found, true
	case now.presence == absent:
		if was.file == "" {
			change.File, change.Line = after.file, 1
		}
		return change, found, was.presence != absent
	case now.isType && was.presence == present && !was.isType:
		change.Effect, change.File, change.Line = ValueRemoved, now.file, now.line
		return change, found, true
	default:
		change.Effect, change.File, change.Line = SignatureChanged, now.file, now.line
		change.was, change.now = was.signature, now.signature
		return change, found, now.signature.Narrows(was.signature)
	}
}

// Narrows reports whether an edit takes a name out of one file's exports, or stops a call of one from fitting.
// It tells cheaply that most edits can break nobody.
func Narrows(before, after source.Exports) bool {
	for name, was := range before.Names {
		now, ok := after.Names[name]
		isRedirected := now.From != was.From || now.Original != was.Original
		isHidden := now.Unlisted && !was.Unlisted || now.IsType && !was.IsType
		takesLess := now.Signature.Narrows(was.Signature) || was.Signature == nil && now.Signature != nil
		if !ok || isRedirected || isHidden || takesLess {
			return true
		}
		if was.Members != nil && now.Members != nil && Narrows(*was.Members, *now.Members) {
			return true
		}
	}
	isDropped := func(specifier string) bool {
		isNowTypes := slices.Contains(after.TypeStars, specifier) && !slices.Contains(before.TypeStars, specifier)
		return isNowTypes || !slices.Contains(after.Stars, specifier)
	}
	isRenamed := before.Package != "" && after.Package != before.Package
	return slices.ContainsFunc(before.Stars, isDropped) || before.Open != "" && after.Open == "" || isRenamed
}
