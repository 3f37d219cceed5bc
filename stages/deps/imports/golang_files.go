package imports

import (
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/text"
)

// GoFiles lists a repository's Go files and go.mod files, ignored by git or not, but for those in vendor folders.
func GoFiles(files fs.FS) []string {
	var paths []string
	// A folder that cannot be listed leaves out its packages, and an import of one of them is then missing.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules" || isVendor(files, name)):
			return fs.SkipDir
		case !entry.IsDir() && (strings.HasSuffix(name, ".go") || entry.Name() == "go.mod"):
			paths = append(paths, name)
		}
		return nil
	})
	return paths
}

func isVendor(files fs.FS, folder string) bool {
	if path.Base(folder) != "vendor" {
		return false
	}
	_, err := fs.Stat(files, path.Join(folder, "modules.txt"))
	return err == nil
}

// ownCode is the Go packages in a repository.
type ownCode struct {
	files fs.FS
	// byFolder lists the Go files, and modules the folders that have a go.mod.
	byFolder map[string][]string
	modules  map[string]bool
	packages map[string]*goPackage
}

type goPackage struct {
	imports, testImports []ownImport
	hasCode              bool
}

type ownImport struct {
	path string
	at   report.Location
}

// unreadable stands for the imports of a file that cannot be parsed. No module has it, so the graph is not whole.
const unreadable = "unreadable.invalid"

func newOwnCode(files fs.FS, paths []string) *ownCode {
	own := &ownCode{files: files, byFolder: map[string][]string{}, modules: map[string]bool{}, packages: map[string]*goPackage{}}
	for _, name := range paths {
		if path.Base(name) == "go.mod" {
			own.modules[path.Dir(name)] = true
		} else {
			own.byFolder[path.Dir(name)] = append(own.byFolder[path.Dir(name)], name)
		}
	}
	return own
}

// packagesOf gives what the pattern ./... matches in a module's folder.
func (o *ownCode) packagesOf(module string) []*goPackage {
	var packages []*goPackage
	for _, folder := range slices.Sorted(maps.Keys(o.byFolder)) {
		above := folder
		for above != module && above != "." && !o.modules[above] && !isPassedOver(path.Base(above)) {
			above = path.Dir(above)
		}
		if above == module {
			packages = append(packages, o.packageIn(folder))
		}
	}
	return packages
}

func isPassedOver(name string) bool {
	return name == "testdata" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
}

func (o *ownCode) packageIn(folder string) *goPackage {
	if o.packages[folder] == nil {
		o.packages[folder] = readPackage(o.files, o.byFolder[folder], true)
	}
	return o.packages[folder]
}

func (o *ownCode) importsIn(folder string) ([]string, bool) { return o.packageIn(folder).paths() }

// vendorOf gives a module's own vendor folder, or that of a workspace above it.
func (o *ownCode) vendorOf(module string) string {
	for _, folder := range source.Upward(module, ".") {
		_, workErr := fs.Stat(o.files, path.Join(folder, "go.work"))
		if vendor := path.Join(folder, "vendor"); (folder == module || workErr == nil) && isVendor(o.files, vendor) {
			return vendor
		}
	}
	return ""
}

func (o *ownCode) vendored(folder string) ([]string, bool) {
	return readFolder(o.files, folder).paths()
}

func (p *goPackage) paths() ([]string, bool) {
	return lists.Distinct(lists.Map(p.imports, func(imported ownImport) string { return imported.path })), p.hasCode
}

// readFolder reads a package of another module, whose tests are never built.
func readFolder(files fs.FS, folder string) *goPackage {
	entries, _ := fs.ReadDir(files, folder) // A folder that is absent holds no package.
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && strings.HasSuffix(entry.Name(), ".go") {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}
	return readPackage(files, names, false)
}

// readPackage takes the files of every platform.
func readPackage(files fs.FS, names []string, withTests bool) *goPackage {
	p := &goPackage{}
	for _, name := range names {
		isTest := strings.HasSuffix(name, "_test.go")
		if isTest && !withTests || isPassedOver(path.Base(name)) {
			continue
		}
		head, imports, err := readImports(files, name)
		constraint := source.GoConstraint(head)
		if constraint == "ignore" {
			continue
		}
		if err != nil {
			imports = []source.Import{{Specifier: unreadable}}
		}
		list := &p.imports
		if isTest || constraint == "tools" {
			list = &p.testImports
		} else {
			p.hasCode = true
		}
		for _, imported := range imports {
			*list = append(*list, ownImport{imported.Specifier, report.Location{File: name, Line: imported.Line}})
		}
	}
	return p
}

// readImports reads only the start of a file, if a declaration there shows that the imports have ended.
func readImports(files fs.FS, name string) (head string, imports []source.Import, err error) {
	const headSize = 6 << 10
	file, err := files.Open(name)
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	var start [headSize]byte
	size, _ := io.ReadFull(file, start[:]) // An error that matters comes again when all is read.
	head = string(start[:size])
	for _, keyword := range []string{"\nfunc ", "\ntype ", "\nvar ", "\nconst "} {
		if before, _, found := strings.Cut(head, keyword); found {
			if imports, err = source.ImportsOf(name, before); err == nil {
				return before, imports, nil
			}
		}
	}
	head, err = text.Read(files, name)
	if err != nil {
		return "", nil, err
	}
	imports, err = source.ImportsOf(name, head)
	return head, imports, err
}
