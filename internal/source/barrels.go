package source

import (
	"maps"
	"slices"
	"strings"
)

// Barrels finds the imports that reach a package through the repository's own files, which pass it on with `export *`.
type Barrels struct {
	*Tree
	known map[string]barrel
}

// barrel is what one script passes on.
type barrel struct {
	// packages are the specifiers outside the repository, and own the names that the repository's files give.
	packages []string
	own      map[string]bool
}

// NewBarrels reads nothing yet.
func NewBarrels(tree *Tree) *Barrels { return &Barrels{tree, map[string]barrel{}} }

// Through gives the imports of packages that a script's imports of the repository's own files amount to.
func (b *Barrels) Through(importer string, imports []Import) (indirect []Import) {
	for _, imported := range imports {
		passed := b.of(importer, imported.Specifier)
		var uses []Use
		for _, use := range imported.Uses {
			if name, _, _ := strings.Cut(use.Path, "."); !passed.own[name] && name != "default" {
				use.Qualifier = DotImport
				uses = append(uses, use)
			}
		}
		for _, specifier := range passed.packages {
			if len(uses) > 0 {
				indirect = append(indirect, Import{Specifier: specifier, Line: imported.Line, Uses: uses, Guarded: imported.Guarded, Indirect: true})
			}
		}
	}
	return indirect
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
	found := barrel{own: map[string]bool{}}
	for name := range exports.Names {
		found.own[name] = true
	}
	for _, star := range exports.Stars {
		if b.IsExternal(file, star) {
			found.packages = append(found.packages, star)
			continue
		}
		inner := b.of(file, star)
		found.packages = append(found.packages, inner.packages...)
		maps.Copy(found.own, inner.own)
	}
	slices.Sort(found.packages)
	found.packages = slices.Compact(found.packages)
	b.known[file] = found
	return found
}
