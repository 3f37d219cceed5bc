package imports

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/text"
)

// GoCode says where the source of other Go modules is. The zero value has none.
type GoCode struct {
	// Folders gives the module cache and GOROOT, each empty when there is none. It is called once, and only when needed.
	Folders func() (cache, root string)
	// Download puts modules into the cache; nil where that is not allowed.
	Download func(context.Context, []dep.GoSource) error
}

// Finder follows Go's imports. It reads each package once for all the repositories of a check, and is safe for concurrent use.
type Finder struct {
	code     GoCode
	folders  func() (cache, root string)
	goRoot   func() goRoot
	packages *sync.Map
}

// goRoot is the installed standard library; the zero value for none.
type goRoot struct{ folder, release string }

// NewFinder reads nothing yet.
func NewFinder(code GoCode) Finder {
	f := Finder{code: code, packages: new(sync.Map), folders: func() (string, string) { return "", "" }}
	if code.Folders != nil {
		f.folders = sync.OnceValues(code.Folders)
	}
	f.goRoot = sync.OnceValue(func() goRoot {
		_, root := f.folders()
		content, err := text.Read(os.DirFS(root), "VERSION")
		if root == "" || err != nil {
			return goRoot{}
		}
		first, _, _ := strings.Cut(content, "\n")
		return goRoot{filepath.Join(root, "src"), ecosystem.GoReleaseVersion(first)}
	})
	return f
}

// folderOf is empty for a module that cannot be in the cache.
func (f Finder) folderOf(s dep.GoSource) string {
	cache, _ := f.folders()
	name, nameErr := module.EscapePath(s.Module)
	version, versionErr := module.EscapeVersion(s.Version)
	if cache == "" || nameErr != nil || versionErr != nil {
		return ""
	}
	return filepath.Join(cache, filepath.FromSlash(name)+"@"+version)
}

func (f Finder) isCached(s dep.GoSource) bool {
	_, err := os.Stat(f.folderOf(s))
	return err == nil
}

func (f Finder) cachedImports(s dep.GoSource, within string) ([]string, bool) {
	folder := f.folderOf(s)
	if folder == "" {
		return nil, false
	}
	return f.importsInFolder(folder, within)
}

// standardImports keeps the modules that the standard library vendors apart from the same modules in a go.mod.
func (f Finder) standardImports(name string) []string {
	if f.goRoot().folder == "" {
		return nil
	}
	imports, _ := f.importsInFolder(f.goRoot().folder, name)
	return lists.Map(imports, func(imported string) string {
		if strings.HasPrefix(imported, "golang.org/x/") {
			return "vendor/" + imported
		}
		return imported
	})
}

// importsInFolder remembers only what it finds, since a download may bring the rest.
func (f Finder) importsInFolder(top, within string) ([]string, bool) {
	key := top + "/" + within
	if known, isKnown := f.packages.Load(key); isKnown {
		return known.([]string), true
	}
	imports, isFound := readFolder(os.DirFS(top), cmp.Or(within, ".")).paths()
	if isFound {
		f.packages.Store(key, imports)
	}
	return imports, isFound
}
