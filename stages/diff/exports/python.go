package exports

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/text"
)

// distribution is a Python project, whose modules are its files.
type distribution struct {
	*Files
	// roots maps each top-level module to the folder that it lies in.
	roots   map[string]string
	modules map[string]*module
}

// newDistribution finds the top-level modules as build tools do by default: in a source folder, else beside the manifest.
func newDistribution(files *Files, name, folder string) *distribution {
	d := &distribution{Files: files, roots: map[string]string{}, modules: map[string]*module{}}
	own := strings.ReplaceAll(name, "-", "_")
	for _, root := range d.sourceFolders(folder, own) {
		d.addRoot(root, own, true)
	}
	if len(d.roots) == 0 || d.Has(path.Join(folder, own, "__init__.py")) {
		d.addRoot(folder, own, files.IsPublished)
	}
	return d
}

// sourceFolders lists the folders beside a manifest that are no packages, and are declared, have a usual name
// or hold the project's namesake.
func (d *distribution) sourceFolders(folder, own string) (roots []string) {
	likely := append(d.declaredFolders(folder), "src", "lib", "python")
	for _, file := range d.Under(folder) {
		rest, _ := relative(folder, file)
		top, below, isBelow := strings.Cut(rest, "/")
		root := path.Join(folder, top)
		isLikely := slices.Contains(likely, top) || strings.EqualFold(below, own+"/__init__.py")
		if isBelow && isLikely && !d.IsPublished && !isAside(top) && !slices.Contains(roots, root) && !d.Has(root+"/__init__.py") {
			roots = append(roots, root)
		}
	}
	return roots
}

// sourceSetting matches how setuptools, Poetry, Hatch, PDM, uv and maturin are told of a source folder.
var sourceSetting = text.LazyRegexp(`\b(?:where|from|sources|package[-_]dir|module-root|python-source)[ \t]*=[\s"'\[{:=./]*([\w-]+)|\bpackages\s*=\s*\[\s*["']([\w-]+)/`)

func (d *distribution) declaredFolders(folder string) (names []string) {
	for _, manifest := range []string{"pyproject.toml", "setup.cfg", "setup.py"} {
		if file := path.Join(folder, manifest); d.Has(file) {
			for _, match := range sourceSetting().FindAllStringSubmatch(d.Read(file), -1) {
				names = append(names, cmp.Or(match[1], match[2]))
			}
		}
	}
	return names
}

// addRoot takes the single files of a folder only if it holds nothing but the product, or if they are named for the project.
func (d *distribution) addRoot(root, own string, isAllProduct bool) {
	var singles []string
	for _, file := range d.Under(root) {
		rest, _ := relative(root, file)
		top, _, isBelow := strings.Cut(rest, "/")
		name, _, _ := strings.Cut(top, ".")
		switch {
		case !isPythonModule(file) || isAside(name) && !d.IsPublished && name != own || strings.ContainsAny(name, "- ") || name == "":
		case isBelow && !d.isProject(path.Join(root, top)), !isBelow && (isAllProduct || strings.EqualFold(name, own)):
			d.roots[name] = cmp.Or(d.roots[name], root)
		case !isBelow:
			singles = append(singles, name)
		}
	}
	if len(d.roots) == 0 {
		for _, name := range singles {
			d.roots[name] = root
		}
	}
}

func (d *distribution) isProject(dir string) bool {
	return !d.Has(dir+"/__init__.py") && (d.Has(dir+"/pyproject.toml") || d.Has(dir+"/setup.py"))
}

// isAside knows the names that lie beside a project and are not installed with it.
func isAside(name string) bool {
	return slices.Contains([]string{
		"test", "tests", "testing", "doc", "docs", "example", "examples", "samples", "benchmarks", "scripts", "tools", "bin", "ci", "build",
		"setup", "conftest", "noxfile", "tasks", "manage", "versioneer",
	}, name)
}

func isPythonModule(file string) bool {
	return slices.Contains([]string{".py", ".pyi", ".pyx", ".so", ".pyd"}, path.Ext(file))
}

func (d *distribution) prefixes() []string { return slices.Sorted(maps.Keys(d.roots)) }

func (d *distribution) module(dotted string, _ bool) *module {
	found, isRead := d.modules[dotted]
	if !isRead {
		found = d.readModule(dotted)
		d.modules[dotted] = found
	}
	return found
}

func (d *distribution) readModule(dotted string) *module {
	top, _, _ := strings.Cut(dotted, ".")
	root, isOwn := d.roots[top]
	if !isOwn {
		return nil
	}
	stem := path.Join(root, strings.ReplaceAll(dotted, ".", "/"))
	m := &module{dotted: dotted, file: cmp.Or(d.moduleFile(stem+"/__init__"), d.moduleFile(stem))}
	m.child = func(name string) *module { return d.module(dotted+"."+name, false) }
	m.load = func(specifier string) *module { return d.module(absoluteModule(m, specifier), false) }
	switch extension := path.Ext(m.file); {
	case extension == ".py" || extension == ".pyi":
		m.Exports = d.exportsOf(m.file)
	case extension != "":
		m.Open = "is compiled"
	case slices.ContainsFunc(d.Under(stem), isPythonModule):
		m.file, m.isShared = stem, true
	default:
		return nil
	}
	return m
}

// moduleFile prefers source to a stub, and a stub to compiled code.
func (d *distribution) moduleFile(stem string) string {
	for _, extension := range []string{".py", ".pyi"} {
		if d.Has(stem + extension) {
			return stem + extension
		}
	}
	for _, file := range d.WithPrefix(stem + ".") {
		if isPythonModule(file) && path.Dir(file) == path.Dir(stem) {
			return file
		}
	}
	return ""
}

// absoluteModule resolves the leading dots of an import in a module.
func absoluteModule(importer *module, specifier string) string {
	rest := strings.TrimLeft(specifier, ".")
	levels := len(specifier) - len(rest)
	if levels == 0 {
		return specifier
	}
	if strings.HasPrefix(path.Base(importer.file), "__init__.") {
		levels--
	}
	parts := strings.Split(importer.dotted, ".")
	return strings.Trim(strings.Join(parts[:max(len(parts)-levels, 0)], ".")+"."+rest, ".")
}

// specifiers has every package as well as the changed modules, since a package may pass on their names.
func (d *distribution) specifiers(changed []string) (all []string) {
	for _, top := range d.prefixes() {
		root := d.roots[top]
		for _, file := range slices.Concat(d.WithPrefix(path.Join(root, top)+"."), d.Under(path.Join(root, top))) {
			rest, _ := relative(root, file)
			stem, _, _ := strings.Cut(rest, ".")
			stem, isPackage := strings.CutSuffix(stem, "/__init__")
			_, isChanged := slices.BinarySearch(changed, file)
			if isPythonModule(file) && (changed == nil || isChanged || isPackage) {
				all = append(all, strings.ReplaceAll(stem, "/", "."))
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// isPrivateModule reports whether a Python module is not meant to be imported by others.
func isPrivateModule(dotted string) bool {
	return slices.ContainsFunc(strings.Split(dotted, "."), func(part string) bool {
		return strings.HasPrefix(part, "_") || part == "tests" || part == "conftest"
	})
}
