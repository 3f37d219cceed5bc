// Package source reads the imports and exports of source files, and resolves imports to the files of a repository.
// It needs no node_modules and runs none of the repository's code.
package source

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tree"
)

// Tree is the files of a repository at one revision. It is not safe for concurrent use.
type Tree struct {
	// FS holds the contents. A path may be missing from it, as a deleted file is.
	FS fs.FS
	// Paths are sorted, and leave out node_modules.
	Paths []string
	// ExtraAliases gives the aliases of a folder that its tsconfig and package.json do not declare, such as a framework's. It may be nil.
	ExtraAliases func(dir string) []Alias

	documents  map[string]*tree.Node
	aliases    map[string][]Alias
	workspaces func() map[string]string
}

// NewTree reads no file. Include deleted files in paths to find what still imports them.
func NewTree(files fs.FS, paths []string) *Tree {
	paths = slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return strings.Contains("/"+file, "/node_modules/") })
	slices.Sort(paths)
	t := &Tree{FS: files, Paths: slices.Compact(paths), documents: map[string]*tree.Node{}, aliases: map[string][]Alias{}}
	t.workspaces = sync.OnceValue(t.findWorkspaces)
	return t
}

// WithPrefix lists the paths that start with some text. The caller must not change them.
func (t *Tree) WithPrefix(prefix string) []string { return lists.WithPrefix(t.Paths, prefix) }

// Has reports whether a path is in the tree.
func (t *Tree) Has(file string) bool {
	_, found := slices.BinarySearch(t.Paths, file)
	return found
}

// Under lists the files in a folder and below it.
func (t *Tree) Under(dir string) []string {
	if dir == "." {
		return slices.Clip(t.Paths)
	}
	return t.WithPrefix(dir + "/")
}

// Read is empty for a file that is gone.
func (t *Tree) Read(file string) string {
	content, _ := text.Read(t.FS, file)
	return content
}

// JSON is nil for a file that is missing or broken.
func (t *Tree) JSON(file string) *tree.Node {
	node, done := t.documents[file]
	if !done && t.Has(file) {
		node, _ = jsondoc.Parse(t.Read(file))
		t.documents[file] = node
	}
	return node
}
