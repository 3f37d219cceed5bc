// Package exports works out the public interface of a JavaScript, TypeScript, Go or Python package from syntax alone,
// and says which imports and calls a change to it breaks.
package exports

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/text"
)

// Files is the source in which packages are looked for: one revision of a repository, or one published package.
// It parses a file when that is first needed, and is not safe for concurrent use.
type Files struct {
	*source.Tree
	// IsPublished says that the built files are there, so that none is mapped back to its source.
	IsPublished bool
	// Dependency opens an npm package that is re-exported, given its name and range. It may be nil, or give nil.
	Dependency func(name, spec string) *Package

	parsed map[string]source.Exports
	unread map[string]error
	// scripts holds the module of each JavaScript or TypeScript file.
	scripts map[scriptKey]*module
	// siblings holds the npm packages that others in the tree re-export, by name.
	siblings map[string]*Package
}

// NewFiles reads nothing yet.
func NewFiles(files fs.FS, paths []string) *Files {
	return &Files{
		Tree: source.NewTree(files, paths), parsed: map[string]source.Exports{}, unread: map[string]error{}, scripts: map[scriptKey]*module{}, siblings: map[string]*Package{},
	}
}

// Assume takes a file to have these exports, whatever it holds, as for an edit that has not been applied.
func (f *Files) Assume(file string, exports source.Exports) { f.parsed[file] = exports }

// Unread gives the first file, by name, that was needed and could not be read. Its names count as unknown.
func (f *Files) Unread() (file string, cause error) {
	if len(f.unread) == 0 {
		return "", nil
	}
	file = slices.Min(slices.Collect(maps.Keys(f.unread)))
	return file, f.unread[file]
}

func (f *Files) exportsOf(file string) source.Exports {
	exports, isParsed := f.parsed[file]
	if isParsed {
		return exports
	}
	content, err := text.Read(f.FS, file)
	if err == nil {
		exports, err = source.ExportsOf(file, content)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.unread[file] = err
		exports.Open = fmt.Sprintf("cannot be read (%v)", err)
	}
	f.parsed[file] = exports
	return exports
}

// Package is one version of a package.
type Package struct {
	dep.Artifact
	Files *Files
	layout
}

// layout is how one language maps import specifiers to a package's files.
type layout interface {
	// module gives what a specifier imports; nil if the package has no such module.
	// With typed, it gives what a TypeScript compiler sees, and otherwise what runs.
	module(specifier string, typed bool) *module
	// specifiers lists the modules that a change to some files may have changed. With none, it lists all.
	specifiers(changed []string) []string
	// prefixes are the specifiers with which every import of the package starts.
	prefixes() []string
}

// Open gives the package whose manifest is in a folder, under the name by which it is imported.
// An empty folder stands for a package that is gone.
func (f *Files) Open(artifact dep.Artifact, folder string) *Package {
	p := &Package{Artifact: artifact, Files: f}
	switch {
	case folder == "":
		p.layout = gone{}
	case artifact.Type == ecosystem.GoModule:
		p.layout = newGoModule(f, artifact.Name, folder)
	case artifact.Type == ecosystem.PythonPackage:
		p.layout = newDistribution(f, artifact.Name, folder)
	default:
		p.layout = &npmPackage{Files: f, name: ImportName(artifact), folder: folder, entries: map[scriptKey]*module{}}
	}
	return p
}

// gone is a package without modules.
type gone struct{}

func (gone) module(string, bool) *module  { return nil }
func (gone) specifiers([]string) []string { return nil }
func (gone) prefixes() []string           { return nil }
