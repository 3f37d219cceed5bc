package source

import (
	"maps"
	"slices"
	"strings"
)

// Barrels finds the imports that reach a package through the repository's own files, which export it again.
type Barrels struct {
	*Tree
	known map[string]barrel
}

// barrel is what one script passes on.
type barrel struct {
	// packages are the specifiers outside the repository of which it passes on every name.
	packages []string
	// names are those that the repository's files export by name. One that comes from no package has the zero value.
	names map[string]origin
}

// origin is a name of a package, or with no name its whole module.
type origin struct {
	specifier, name string
	// namespace is set instead for a whole file of the repository.
	namespace *barrel
}

// NewBarrels reads nothing yet.
func NewBarrels(tree *Tree) *Barrels { return &Barrels{tree, map[string]barrel{}} }

// Through gives the imports of packages that a script's imports of the repository's own files amount to.
func (b *Barrels) Through(importer string, imports []Import) (indirect []Import) {
	for _, imported := range imports {
		passed := b.of(importer, imported.Specifier)
		uses := map[string][]Use{}
		for _, use := range imported.Uses {
			passed.trace(use, uses)
		}
		for _, specifier := range slices.Sorted(maps.Keys(uses)) {
			indirect = append(indirect, Import{Specifier: specifier, Line: imported.Line, Uses: uses[specifier], Guarded: imported.Guarded, Indirect: true})
		}
	}
	return indirect
}

// trace adds a use of the barrel to the uses of each package that it may reach, by specifier.
func (b barrel) trace(use Use, uses map[string][]Use) {
	name, members, _ := strings.Cut(use.Path, ".")
	from, isNamed := b.names[name]
	switch {
	case !isNamed && name != "default":
		use.Qualifier = DotImport
		for _, specifier := range b.packages {
			uses[specifier] = append(uses[specifier], use)
		}
	case from.namespace != nil && members != "":
		use.Path = members
		from.namespace.trace(use, uses)
	case from.specifier != "" && (members != "" || use.Call != nil && from.name != ""):
		use.Path = joinPath(from.name, members)
		if from.name != "" {
			use.Qualifier = Reexport
		}
		uses[from.specifier] = append(uses[from.specifier], use)
	}
}

// of is empty for an import that leads to no script of the repository.
func (b *Barrels) of(importer, specifier string) barrel {
	files := b.Resolve(importer, specifier).Files
	at := slices.IndexFunc(files, IsScript)
	if at < 0 {
		return barrel{}
	}
	file := files[at]
	if known, ok := b.known[file]; ok {
		return known
	}
	// This entry ends a cycle.
	b.known[file] = barrel{}
	exports, _ := ExportsOf(file, b.Read(file)) // A file that cannot be read is named where its own imports are read.
	found := barrel{names: map[string]origin{}}
	for _, star := range exports.Stars {
		if b.IsExternal(file, star) {
			found.packages = append(found.packages, star)
			continue
		}
		inner := b.of(file, star)
		found.packages = append(found.packages, inner.packages...)
		maps.Copy(found.names, inner.names)
	}
	for name, export := range exports.Names {
		found.names[name] = b.originOf(file, export)
	}
	slices.Sort(found.packages)
	found.packages = slices.Compact(found.packages)
	b.known[file] = found
	return found
}

// originOf is the zero value for what the repository declares itself.
func (b *Barrels) originOf(file string, export Export) origin {
	switch {
	case export.From == "":
		return origin{}
	case b.IsExternal(file, export.From):
		return origin{specifier: export.From, name: export.Original}
	case export.Original == "":
		return origin{namespace: new(b.of(file, export.From))}
	default:
		return b.of(file, export.From).names[export.Original]
	}
}
