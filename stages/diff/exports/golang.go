package exports

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/source"
)

// goModule is a Go module, whose packages are its folders.
type goModule struct {
	*Files
	name, folder string
	packages     map[string]*module
}

func newGoModule(files *Files, name, folder string) *goModule {
	return &goModule{Files: files, name: name, folder: folder, packages: map[string]*module{}}
}

func (g *goModule) prefixes() []string { return []string{g.name} }

func (g *goModule) module(specifier string, _ bool) *module {
	rest, ok := cutSpecifier(specifier, g.name, "/")
	if !ok {
		return nil
	}
	found, isRead := g.packages[rest]
	if !isRead {
		found = g.readPackage(path.Join(g.folder, rest))
		g.packages[rest] = found
	}
	return found
}

// readPackage takes the files of every platform together, since a consumer may build for any.
func (g *goModule) readPackage(dir string) *module {
	whole := &module{}
	if nested := g.nestedModule(dir); nested != "" {
		whole.file, whole.Open = nested, "makes it a module of its own"
		return whole
	}
	for _, file := range g.Under(dir) {
		if path.Dir(file) != dir || !isBuiltGo(file) {
			continue
		}
		exports := g.exportsOf(file)
		if exports.Package == "" && exports.Open == "" {
			continue
		}
		whole.file, whole.Package = cmp.Or(whole.file, file), cmp.Or(whole.Package, exports.Package)
		whole.parts = append(whole.parts, &module{Exports: widened(exports, whole.parts), file: file})
	}
	if len(whole.parts) == 0 {
		return nil
	}
	return whole
}

// widened lets the first declaration of a function accept what another platform's does too.
func widened(exports source.Exports, earlier []*module) source.Exports {
	for _, part := range earlier {
		for name, export := range exports.Names {
			if first, ok := part.Names[name]; ok {
				first.Signature = source.Either(first.Signature, export.Signature)
				part.Names[name] = first
			}
		}
	}
	return exports
}

// nestedModule gives the go.mod that takes a folder out of the module; empty for none.
func (g *goModule) nestedModule(dir string) string {
	for ; dir != g.folder && dir != "."; dir = path.Dir(dir) {
		if manifest := path.Join(dir, "go.mod"); g.Has(manifest) {
			return manifest
		}
	}
	return ""
}

func isBuiltGo(file string) bool {
	name := path.Base(file)
	return path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") && name[0] != '_' && name[0] != '.'
}

func (g *goModule) specifiers(changed []string) (all []string) {
	if changed == nil || slices.Contains(changed, path.Join(g.folder, "go.mod")) {
		changed = g.Under(g.folder)
	}
	for _, file := range changed {
		rest, inside := relative(g.folder, path.Dir(file))
		if inside && isBuiltGo(file) && isImportable(rest) && g.nestedModule(path.Dir(file)) == "" {
			all = append(all, path.Join(g.name, rest))
		}
	}
	return lists.Distinct(all)
}

func isImportable(dir string) bool {
	return !slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool {
		return part == "internal" || part == "testdata" || part == "vendor" || strings.HasPrefix(part, "_") || strings.HasPrefix(part, ".")
	})
}

// relative gives a path from a folder on; empty for the folder itself.
func relative(folder, file string) (string, bool) {
	if folder == "." && file != "." {
		return file, true
	}
	return cutSpecifier(file, folder, "/")
}

// cutSpecifier gives what follows a prefix and a separator; empty for the prefix itself.
func cutSpecifier(specifier, prefix, separator string) (rest string, ok bool) {
	if specifier == prefix {
		return "", true
	}
	return strings.CutPrefix(specifier, prefix+separator)
}
