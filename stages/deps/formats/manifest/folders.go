package manifest

import (
	"iter"
	"path"
)

// FoldersAbove yields a file's folder, and each above it up to the repository's.
func FoldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		dir := path.Dir(file)
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}

// Beside is the path of a file that another names relative to its own folder.
func Beside(file, name string) string { return path.Join(path.Dir(file), name) }
