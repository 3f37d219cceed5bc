package extract

import (
	"iter"
	"path"
)

// foldersAbove yields a file's folder, and each above it up to the repository's.
func foldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		dir := path.Dir(file)
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}

// beside is the path of a file that another names relative to its own folder.
func beside(file, name string) string { return path.Join(path.Dir(file), name) }
