package load

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/text"
)

// ImportQuery says which of a repository's source files to read.
type ImportQuery struct {
	// Mentions has a key for each type of package that is wanted. A file is scanned only if it holds one of that
	// type's texts, or if there are none.
	Mentions map[ecosystem.Type][]string
	// Excluded are the paths that the repository's own settings exclude.
	Excluded glob.Set
}

// QueryOf wants the imports of every type of package that a repository depends on.
func QueryOf(facts []dep.File) ImportQuery {
	query := ImportQuery{Mentions: map[ecosystem.Type][]string{}, Excluded: dep.Repository{Files: facts}.Settings().ExcludedPaths}
	for _, file := range facts {
		for _, ref := range file.References {
			if slices.Contains(source.Types(), ref.Type) {
				query.Mentions[ref.Type] = nil
			}
		}
	}
	return query
}

// forSource gives a loader that selects the source files of a query, and the settings that resolve their imports.
func (l Loader) forSource(query ImportQuery) Loader {
	_, wantsScripts := query.Mentions[ecosystem.NPMPackage]
	match := func(file string) bool {
		_, isWanted := query.Mentions[source.TypeOf(file)]
		return (isWanted && !isSetAside(file) || wantsScripts && isScriptSettings(file)) && !query.Excluded.MatchPath(file)
	}
	return Loader{Formats: []dep.Format{{Match: match}}, Exclude: l.Exclude}
}

// isSetAside knows the source files that no build takes: bundles, and what the go command ignores.
func isSetAside(file string) bool {
	if path.Ext(file) == ".go" {
		rooted := "/" + file
		return strings.Contains(rooted, "/testdata/") || strings.Contains(rooted, "/_") || strings.Contains(rooted, "/.")
	}
	return strings.HasSuffix(file, ".min.js")
}

func isScriptSettings(file string) bool {
	name := path.Base(file)
	return name == "package.json" || path.Ext(name) == ".json" && (strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig"))
}

// SourcePaths picks the files that Importers reads.
func (l Loader) SourcePaths(paths []string, query ImportQuery) []string {
	return l.forSource(query).Select(slices.Clone(paths))
}

// Importers reads the imports that leave a repository. A file that cannot be read is listed as Unread.
func (l Loader) Importers(files fs.FS, paths []string, query ImportQuery) []source.Importer {
	tree := source.NewTree(files, l.SourcePaths(paths, query))
	importers := readImporters(tree, query, nil)
	// A file that passes on a package's names lets others use them without a mention of it.
	if slices.ContainsFunc(importers, query.isBarrel) {
		query.Mentions = maps.Clone(query.Mentions)
		query.Mentions[ecosystem.NPMPackage] = nil
		importers = readImporters(tree, query, source.NewBarrels(tree))
	}
	return l.WithoutExcluded(importers)
}

func (q ImportQuery) wants(file, text string) bool {
	mentions := q.Mentions[source.TypeOf(file)]
	return mentions == nil || slices.ContainsFunc(mentions, func(name string) bool { return strings.Contains(text, name) })
}

func (q ImportQuery) isBarrel(importer source.Importer) bool {
	return slices.ContainsFunc(importer.Imports, func(i source.Import) bool { return i.PassesOn && q.wants(importer.Path, i.Specifier) })
}

// readImporters follows no import into the repository's own files if barrels is nil.
func readImporters(tree *source.Tree, query ImportQuery, barrels *source.Barrels) (importers []source.Importer) {
	for _, file := range tree.Paths {
		if _, isWanted := query.Mentions[source.TypeOf(file)]; !isWanted {
			continue
		}
		content, err := text.Read(tree.FS, file)
		var imports []source.Import
		if err == nil && query.wants(file, content) {
			imports, err = source.UsesOf(file, content)
		}
		if barrels != nil && source.TypeOf(file) == ecosystem.NPMPackage {
			imports = append(imports, barrels.Through(file, imports)...)
		}
		imports = slices.DeleteFunc(imports, func(i source.Import) bool { return !tree.IsExternal(file, i.Specifier) })
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			importers = append(importers, source.Importer{Path: file, Unread: err.Error()})
		} else if len(imports) > 0 {
			importers = append(importers, source.Importer{Path: file, Imports: imports})
		}
	}
	return importers
}

// ImportersOnDisk is Importers for a checkout or a plain folder, less what git ignores.
func (l Loader) ImportersOnDisk(ctx context.Context, dir string, query ImportQuery) ([]source.Importer, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	tree, _ := l.forSource(query).Walk(ctx, dir)
	importers := l.Importers(root.FS(), tree.Paths, query)
	for _, skipped := range tree.Skipped {
		if gap := skipped.Gaps[0]; gap.Decisive {
			importers = append(importers, source.Importer{Path: skipped.Path, Unread: gap.Reason})
		}
	}
	return importers, nil
}

// AllImporters reads what is kept of a repository that has no checkout: the imports of every package that it may depend on.
func (l Loader) AllImporters(files fs.FS, paths []string, facts []dep.File) []source.Importer {
	required := map[dep.Artifact]bool{}
	for _, file := range facts {
		if file.Lock != nil && file.Lock.Type == ecosystem.GoModule {
			for _, locked := range file.Lock.Packages {
				required[dep.Artifact{Type: ecosystem.GoModule, Name: locked.Name}] = true
			}
		}
	}
	// A Go import that no go.mod requires is of the standard library, or of the repository itself.
	return withoutImports(l.Importers(files, paths, QueryOf(facts)), func(providers []dep.Artifact) bool {
		return providers[0].Type == ecosystem.GoModule && !slices.ContainsFunc(providers, func(a dep.Artifact) bool { return required[a] })
	})
}

// WithoutExcluded leaves out the files and the packages that the user excludes.
func (l Loader) WithoutExcluded(importers []source.Importer) []source.Importer {
	importers = slices.DeleteFunc(importers, func(i source.Importer) bool { return l.Exclude.Paths.MatchPath(i.Path) })
	if len(l.Exclude.Artifacts) == 0 {
		return importers
	}
	return withoutImports(importers, func(providers []dep.Artifact) bool { return slices.ContainsFunc(providers, l.Exclude.Artifact) })
}

func withoutImports(importers []source.Importer, isUnwanted func(providers []dep.Artifact) bool) []source.Importer {
	for at, importer := range importers {
		importers[at].Imports = slices.DeleteFunc(importer.Imports, func(i source.Import) bool {
			return isUnwanted(source.Providers(importer.Path, i.Specifier))
		})
	}
	return slices.DeleteFunc(importers, func(i source.Importer) bool { return len(i.Imports) == 0 && i.Unread == "" })
}
