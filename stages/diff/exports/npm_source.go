package exports

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/source"
)

// stemOf takes a script's extension off its path, both parts of ".d.ts" included.
func stemOf(file string) string {
	if !source.IsScript(file) {
		return file
	}
	stem := strings.TrimSuffix(file, path.Ext(file))
	if source.IsDeclaration(file) {
		return strings.TrimSuffix(stem, ".d")
	}
	return stem
}

// fileFor finds the file that a path stands for, trying other extensions and an index file. It is empty for none.
// TypeScript source comes first, since JavaScript beside it is built from it. Only a typed look takes declarations.
func (f *Files) fileFor(target string, typed bool) string {
	written := strings.TrimPrefix(target, stemOf(target))
	extensions := []string{".ts", ".tsx", ".mts", ".cts"}
	if f.IsPublished {
		extensions = nil
	}
	if typed {
		own := map[string]string{".mjs": ".d.mts", ".cjs": ".d.cts", ".d.mts": ".d.mts", ".d.cts": ".d.cts"}[written]
		extensions = append(extensions, cmp.Or(own, ".d.ts"), ".d.ts")
	}
	if !source.IsDeclaration(target) {
		extensions = append(extensions, written)
	}
	extensions = append(extensions, ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx")
	for _, stem := range []string{stemOf(target), path.Join(stemOf(target), "index")} {
		for _, extension := range extensions {
			if file := stem + extension; f.Has(file) && source.TypeOf(file) != "" {
				return file
			}
		}
	}
	return ""
}

// bestOf picks one of the files that the resolver found for an import.
func (f *Files) bestOf(files []string, typed bool) string {
	for _, file := range files {
		if source.IsScript(file) {
			return cmp.Or(f.fileFor(file, typed), file)
		}
	}
	if i := slices.IndexFunc(files, func(file string) bool { return source.TypeOf(file) != "" }); i >= 0 {
		return files[i]
	}
	return ""
}

// sourceOf maps a file that package.json names back to the source from which it is built. It is empty where none is found.
func (p *npmPackage) sourceOf(target, subpath string, typed bool) string {
	target = path.Clean(target)
	inPlace := p.fileFor(path.Join(p.folder, target), typed)
	top, _, _ := strings.Cut(target, "/")
	if p.IsPublished || inPlace != "" && (top == "src" || !p.isOutput(top) || source.IsTypeScript(inPlace) && !source.IsDeclaration(inPlace)) {
		return inPlace
	}
	// Built files that are committed may lag behind their source.
	for _, rest := range p.withoutOutput(target, subpath) {
		for _, root := range p.sourceRoots() {
			file := p.fileFor(path.Join(p.folder, root, rest), typed)
			isHandWritten := source.IsDeclaration(inPlace) && !source.IsTypeScript(file)
			if file != "" && !isHandWritten && (inPlace == "" || root != "." && root != top) {
				return file
			}
		}
	}
	return inPlace
}

// sourceOfImport follows a committed file's relative import of built files, such as an index.d.ts that passes on "./lib".
func (f *Files) sourceOfImport(importer, specifier string, typed bool) string {
	for _, dir := range source.Upward(path.Dir(importer), ".") {
		if !f.Has(path.Join(dir, "package.json")) {
			continue
		}
		target, inside := relative(dir, path.Join(path.Dir(importer), specifier))
		top, below, _ := strings.Cut(target, "/")
		p := &npmPackage{Files: f, folder: dir}
		if !inside || !strings.HasPrefix(specifier, ".") || !p.isOutput(top) || len(f.Under(path.Join(dir, top))) > 0 {
			return ""
		}
		return p.sourceOf(path.Join(top, cmp.Or(below, "index")), "", typed)
	}
	return ""
}

func (p *npmPackage) compilerOption(key string) string {
	for _, config := range []string{"tsconfig.build.json", "tsconfig.json"} {
		if value := p.JSON(path.Join(p.folder, config)).Get("compilerOptions", key).Text(); value != "" {
			return path.Clean(value)
		}
	}
	return ""
}

func (p *npmPackage) sourceRoots() []string {
	roots := []string{"src", "source", "src/lib", "lib", "."}
	if declared := p.compilerOption("rootDir"); declared != "" && declared != "." {
		return append([]string{declared}, roots...)
	}
	return roots
}

// isOutput knows the names of the folders that builds write to, or that stand for one of their formats.
func (p *npmPackage) isOutput(folder string) bool {
	const usual = " dist build out lib src npm pkg package types typings dts declarations es esm cjs mjs umd commonjs module modern legacy " +
		"node browser dev prod development production "
	isVariant := strings.HasPrefix(folder, "dist-") || strings.HasPrefix(folder, "lib-") || strings.HasPrefix(folder, "es20") || folder == "es5" || folder == "es6"
	return strings.Contains(usual, " "+strings.TrimLeft(folder, "._")+" ") || isVariant || folder == p.compilerOption("outDir")
}

// withoutOutput lists a built file's path with ever more of its output folders taken off, and without a format such as ".esm" in its name.
func (p *npmPackage) withoutOutput(target, subpath string) (paths []string) {
	for rest := target; ; {
		top, below, isBelow := strings.Cut(rest, "/")
		// dist/types/index.d.ts describes src/index.ts, and not src/types/index.ts.
		holdsTypes := isBelow && source.IsDeclaration(target) && (top == "types" || top == "typings") && !strings.HasPrefix(subpath, top)
		if !holdsTypes {
			paths = append(paths, rest)
		}
		if !isBelow || !p.isOutput(top) || strings.HasPrefix(subpath+"/", top+"/") && rest != target {
			break
		}
		rest = below
	}
	for _, file := range paths {
		if stem := stemOf(file); path.Ext(stem) != "" {
			name, _, _ := strings.Cut(path.Base(stem), ".")
			paths = append(paths, path.Join(path.Dir(stem), name))
		}
	}
	return paths
}

// customarySource is where the source of an entry point usually lies when a bundler gives its output another name.
func (p *npmPackage) customarySource(subpath string) []string {
	names := []string{path.Join("src", subpath), path.Join("source", subpath), path.Join(".", subpath, "index")}
	if declared := p.field("source").Text(); subpath == "" {
		names = slices.Concat([]string{cmp.Or(declared, "src")}, names, []string{"src/main", path.Join("src", path.Base(p.name)), "lib"})
	}
	for _, name := range names {
		if file := p.fileFor(path.Join(p.folder, name), true); file != "" && !p.IsPublished {
			return []string{file}
		}
	}
	return nil
}
