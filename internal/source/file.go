package source

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
)

// maxSize is the largest source file that is scanned. Anything larger is a bundle or generated data.
const maxSize = 16 << 20

var errTooLarge = errors.New("it is over the limit of 16 MiB for source files")

// Import is one module that a file loads, with the names that the file takes from it.
// The cbor keys here are the index's stored form: add new ones, and never reuse one.
type Import struct {
	// Specifier is as written: "pkg/sub" or "./file", a Go import path, or a dotted Python module with any leading dots.
	Specifier string `cbor:"1,keyasint"`
	Line      int    `cbor:"2,keyasint"`
	Uses      []Use  `cbor:"3,keyasint,omitempty"`
	// Guarded says that the file may have a fallback for when the import fails, as under Python's `except ImportError`.
	// That covers the module and the names that the import binds, but not the members that are read later.
	Guarded bool `cbor:"4,keyasint,omitempty"`
	// Indirect says that the file imports one of the repository's own, which passes on the module's names.
	Indirect bool `cbor:"5,keyasint,omitempty"`
	// Aliased says that a Go file gives the package a name of its own.
	Aliased bool `cbor:"6,keyasint,omitempty"`
	// TypesOnly marks a Python import that only a type checker runs.
	TypesOnly bool `cbor:"7,keyasint,omitempty"`
	// PassesOn says that the file exports the module, or some of its names.
	PassesOn bool `cbor:"-"`
}

// Use is one place where a file names something of an imported module.
type Use struct {
	// Path is the name, and after dots the members that are read from it.
	Path string `cbor:"1,keyasint"`
	Line int    `cbor:"2,keyasint"`
	// Call is set where the last name of Path is called, and the arguments can be counted.
	Call *Call `cbor:"3,keyasint,omitempty"`
	// Imported marks the place that binds the name, as opposed to a later use of it.
	Imported bool `cbor:"4,keyasint,omitempty"`
	// Qualifier is set where a file does not show which import a name belongs to.
	// The use counts only if that is a Go package's name, or is DotImport or Reexport and their condition holds.
	Qualifier string `cbor:"5,keyasint,omitempty"`
	// Guarded says that a `try` or a test may keep the line from failing.
	Guarded bool `cbor:"6,keyasint,omitempty"`
}

// DotImport is the Qualifier of a name that may come from Go's `import . "path"`, Python's `import *` or an `export *`.
// It counts if the module had the name.
const DotImport = "."

// Reexport is the Qualifier of a name that another file of the repository exports by name.
// It counts while the module has the name, since a removal breaks that other file.
const Reexport = ">"

// mostMembers bounds the names in a Use's Path.
const mostMembers = 5

// Exports is what a file, or a namespace in it, offers to others.
type Exports struct {
	Names map[string]Export
	// Stars are the specifiers of the modules whose names it passes on, as with `export *`.
	Stars []string
	// TypeStars are those of Stars that pass on only types, as with `export type *`.
	TypeStars []string
	// Open says why it may have more names than are listed; empty when it has none.
	Open string
	// IsDefault says that a default import gives the module itself, as for CommonJS.
	IsDefault bool
	// Declared holds the bodies of `declare module "name"`, by that name.
	Declared map[string]Exports
	// Package is a Go file's package name.
	Package string
}

// Export is one name of a module.
type Export struct {
	Line int
	// Signature is nil for what is no function, and where syntax does not show what it accepts.
	Signature *Signature
	// From is the specifier of the module that the name is passed on from, and Original its name there.
	// An empty Original stands for that whole module.
	From, Original string
	// Members are those of a TypeScript namespace or enum.
	Members *Exports
	// IsType marks what only a type checker sees: a TypeScript type, or a Python name under `if TYPE_CHECKING` or with an annotation alone.
	IsType bool
	// Private marks a Python name that can be imported, but that is not meant to be.
	Private bool
	// Unlisted marks a Python name that `import *` leaves out.
	Unlisted bool
}

// addStar lets a star of values outweigh a star of the same module's types.
func (e *Exports) addStar(specifier string, isType bool) {
	if isType && !slices.Contains(e.Stars, specifier) {
		e.TypeStars = append(e.TypeStars, specifier)
	} else if !isType {
		e.TypeStars = slices.DeleteFunc(e.TypeStars, func(other string) bool { return other == specifier })
	}
	e.Stars = append(e.Stars, specifier)
}

func newExports() Exports { return Exports{Names: map[string]Export{}} }

// TypeOf gives the type of the packages that a source file can import; empty for any other file.
func TypeOf(file string) ecosystem.Type {
	switch path.Ext(file) {
	case ".go":
		return ecosystem.GoModule
	case ".py", ".pyi":
		return ecosystem.PythonPackage
	case ".vue", ".svelte", ".astro":
		return ecosystem.NPMPackage
	}
	if IsScript(file) {
		return ecosystem.NPMPackage
	}
	return ""
}

// Types lists what TypeOf can give.
func Types() []ecosystem.Type {
	return []ecosystem.Type{ecosystem.NPMPackage, ecosystem.GoModule, ecosystem.PythonPackage}
}

// ImportsOf lists the imports of a JavaScript, TypeScript, component, Go or Python file, and none for any other.
// It is the cheap form of UsesOf, which leaves Uses incomplete. `from a import b` in Python imports "a".
func ImportsOf(file, content string) ([]Import, error) { return importsOf(file, content, false) }

// UsesOf lists a file's imports with every use of their names, less the places where a local name hides one.
func UsesOf(file, content string) ([]Import, error) { return importsOf(file, content, true) }

func importsOf(file, content string, withUses bool) ([]Import, error) {
	if len(content) > maxSize {
		return nil, errTooLarge
	}
	switch TypeOf(file) {
	case ecosystem.NPMPackage:
		return scriptImports(file, content, withUses)
	case ecosystem.GoModule:
		return goImports(content, withUses)
	case ecosystem.PythonPackage:
		return pythonImports(content, withUses)
	default:
		return nil, nil
	}
}

// ExportsOf reads what one file offers by itself. It follows no re-export.
func ExportsOf(file, content string) (Exports, error) {
	if len(content) > maxSize {
		return Exports{}, errTooLarge
	}
	switch TypeOf(file) {
	case ecosystem.NPMPackage:
		return scriptExports(file, content)
	case ecosystem.GoModule:
		return goExports(content)
	case ecosystem.PythonPackage:
		return pythonExports(file, content)
	default:
		return newExports(), nil
	}
}

func joinPath(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "." + second
}

func pathLength(dotted string) int {
	if dotted == "" {
		return 0
	}
	return strings.Count(dotted, ".") + 1
}
