package exports

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/tree"
)

// ImportName is the name under which code imports an npm package or a Go module. @types/a__b describes @a/b.
func ImportName(artifact dep.Artifact) string {
	described, isTypes := strings.CutPrefix(artifact.Name, "@types/")
	if !isTypes || artifact.Type != ecosystem.NPMPackage {
		return artifact.Name
	}
	if scope, name, isScoped := strings.Cut(described, "__"); isScoped {
		return "@" + scope + "/" + name
	}
	return described
}

// IsTypesOnly reports whether a package holds the declarations of another.
func IsTypesOnly(artifact dep.Artifact) bool { return ImportName(artifact) != artifact.Name }

// HasTypes reports whether an npm package declares its own types, so that a compiler ignores those in @types.
func (p *Package) HasTypes() bool {
	entry := p.module(ImportName(p.Artifact), true)
	return entry != nil && entry.isTyped
}

// npmPackage is a package whose modules are the entry points of its package.json.
type npmPackage struct {
	*Files
	name, folder string
	entries      map[scriptKey]*module
}

// scriptKey is a file or a specifier, as a compiler or as a runtime sees it.
type scriptKey struct {
	name  string
	typed bool
}

func (p *npmPackage) prefixes() []string { return []string{p.name} }

// field reads package.json as it is published, since pnpm and Yarn let publishConfig replace the entry points.
func (p *npmPackage) field(key string) *tree.Node {
	manifest := p.JSON(path.Join(p.folder, "package.json"))
	if replaced := manifest.Get("publishConfig", key); replaced != nil && !p.IsPublished {
		return replaced
	}
	return manifest.Get(key)
}

// subpaths gives the exports field as a map from subpaths, to which its short forms amount.
func (p *npmPackage) subpaths() []tree.Field {
	exports := p.field("exports")
	if fields := exports.Entries(); len(fields) > 0 && strings.HasPrefix(fields[0].Key, ".") {
		return fields
	}
	if len(source.Targets(exports)) == 0 {
		return nil
	}
	return []tree.Field{{Key: ".", Value: exports}}
}

func (p *npmPackage) specifiers([]string) []string {
	all := []string{p.name}
	for _, field := range p.subpaths() {
		if !strings.Contains(field.Key, "*") && !strings.HasSuffix(field.Key, "/") {
			all = append(all, path.Join(p.name, field.Key))
		}
	}
	return lists.Distinct(all)
}

func (p *npmPackage) module(specifier string, typed bool) *module {
	subpath, ok := cutSpecifier(specifier, p.name, "/")
	if !ok {
		return nil
	}
	key := scriptKey{subpath, typed}
	entry, isRead := p.entries[key]
	if !isRead {
		entry = p.readEntry(subpath, typed)
		p.entries[key] = entry
	}
	return entry
}

// readEntry joins the files of every condition, since a consumer may meet any of them.
func (p *npmPackage) readEntry(subpath string, typed bool) *module {
	targets, isListed := p.targets(subpath)
	entry := &module{file: path.Join(p.folder, "package.json")}
	var declarations, runnable []string
	for _, target := range targets {
		if isAsset(target) {
			entry.isOpaque = entry.isOpaque || isListed || p.Has(path.Join(p.folder, target))
			continue
		}
		if file := p.sourceOf(target, subpath, true); source.IsDeclaration(target) && file != "" || source.IsDeclaration(file) {
			declarations = append(declarations, file)
		}
		if file := p.sourceOf(target, subpath, false); !source.IsDeclaration(target) && file != "" {
			runnable = append(runnable, file)
		}
	}
	files := runnable
	if typed && len(declarations) > 0 || len(runnable) == 0 {
		files = declarations
	} else if len(declarations) > 0 {
		entry.fallback = p.module(path.Join(p.name, subpath), true)
	}
	if len(files) == 0 && isListed && !entry.isOpaque {
		files = p.customarySource(subpath)
	}
	for _, file := range lists.Distinct(files) {
		part := p.script(file, typed)
		entry.parts = append(entry.parts, part)
		if declared, ok := part.Declared[path.Join(p.name, subpath)]; ok {
			entry.parts = append(entry.parts, &module{Exports: declared, file: file, load: part.load, isTyped: true})
		}
		entry.isTyped = entry.isTyped || source.IsTypeScript(file)
	}
	switch {
	case len(files) > 0:
		entry.isOpaque = false
	case entry.isOpaque:
	case p.subpaths() == nil && p.Has(path.Join(p.folder, subpath)+".json"):
		entry.isOpaque = true // require() tries that extension too.
	case isListed:
		entry.Open = "names an entry point whose source was not found"
	default:
		return nil
	}
	return entry
}

func isAsset(file string) bool {
	return source.IsStyle(file) || slices.Contains([]string{".json", ".svg", ".png", ".wasm", ".node", ".html", ".md"}, path.Ext(file))
}

// targets lists the files that package.json gives for a subpath. IsListed says that it names the subpath itself.
func (p *npmPackage) targets(subpath string) (targets []string, isListed bool) {
	fields := p.subpaths()
	if fields == nil && subpath != "" {
		nested := p.JSON(path.Join(p.folder, subpath, "package.json"))
		return append(lists.Map(mainFiles(nested.Get), func(file string) string { return path.Join(subpath, file) }), subpath), false
	}
	if fields == nil {
		if targets = mainFiles(func(keys ...string) *tree.Node { return p.field(keys[0]) }); len(targets) == 0 {
			targets = []string{"index.js"}
		}
		return targets, true
	}
	targets, isListed = matchSubpath(fields, strings.TrimSuffix("./"+subpath, "/"))
	if types := cmp.Or(p.field("types"), p.field("typings")).Text(); subpath == "" && isListed && types != "" && !slices.ContainsFunc(targets, source.IsDeclaration) {
		targets = append(targets, types)
	}
	return targets, isListed
}

func mainFiles(get func(keys ...string) *tree.Node) (files []string) {
	for _, key := range []string{"types", "typings", "main", "module", "browser", "svelte"} {
		if file := get(key).Text(); file != "" {
			files = append(files, file)
		}
	}
	return files
}

// matchSubpath follows https://nodejs.org/api/packages.html#subpath-patterns: an exact key wins, then the longest prefix.
func matchSubpath(fields []tree.Field, wanted string) (targets []string, isExact bool) {
	longest := -1
	for _, field := range fields {
		if field.Key == wanted {
			targets = source.Targets(field.Value)
			return targets, len(targets) > 0
		}
		alias := source.Alias{Pattern: field.Key, Targets: source.Targets(field.Value)}
		if strings.HasSuffix(field.Key, "/") {
			alias = source.Alias{Pattern: field.Key + "*", Targets: lists.Map(alias.Targets, func(folder string) string { return folder + "*" })}
		}
		if matched, length := alias.Apply(wanted), strings.Index(alias.Pattern, "*"); matched != nil && length > longest {
			targets, longest = matched, length
		}
	}
	return targets, false
}

// script gives the module of one file.
func (f *Files) script(file string, typed bool) *module {
	key := scriptKey{file, typed}
	if f.scripts[key] == nil {
		loaded := map[string]*module{}
		load := func(specifier string) *module {
			if _, isLoaded := loaded[specifier]; !isLoaded {
				loaded[specifier] = f.load(file, specifier, typed)
			}
			return loaded[specifier]
		}
		f.scripts[key] = &module{Exports: f.exportsOf(file), file: file, load: load, isTyped: source.IsTypeScript(file)}
	}
	return f.scripts[key]
}

// load follows an import to a file, to another package of the repository, or to a dependency.
func (f *Files) load(importer, specifier string, typed bool) *module {
	resolved := f.Resolve(importer, specifier)
	if resolved.Package == "" {
		wantsTypes := typed || source.IsDeclaration(importer)
		if file := cmp.Or(f.bestOf(resolved.Files, wantsTypes), f.sourceOfImport(importer, specifier, wantsTypes)); file != "" {
			return f.script(file, typed)
		}
		return nil
	}
	if folder := f.Workspace(resolved.Package); folder != "" {
		return f.sibling(resolved.Package, folder).module(specifier, typed)
	}
	manifest := f.JSON("package.json")
	spec := cmp.Or(manifest.Get("dependencies", resolved.Package), manifest.Get("peerDependencies", resolved.Package)).Text()
	if f.Dependency == nil || spec == "" {
		return nil
	}
	if dependency := f.Dependency(resolved.Package, spec); dependency != nil {
		return dependency.module(specifier, typed)
	}
	return nil
}

func (f *Files) sibling(name, folder string) *Package {
	if f.siblings[name] == nil {
		f.siblings[name] = f.Open(dep.Artifact{Type: ecosystem.NPMPackage, Name: name}, folder)
	}
	return f.siblings[name]
}
