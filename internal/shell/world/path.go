package world

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const separator = string(filepath.Separator)

// Join does not clean, since "link/.." is not ".".
func Join(dir, name string) string { return strings.TrimSuffix(dir, separator) + separator + name }

// Within reports whether a clean path is a folder, or lies below it.
func Within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, separator))
	return ok && (rest == "" || rest[0] == filepath.Separator)
}

// Find follows links on the way to an absolute path, but not a final one. It is nil for what is absent.
func (w *World) Find(path string) *Node { return w.resolve(path, false, 0) }

// Follow also follows a final link.
func (w *World) Follow(path string) *Node { return w.resolve(path, true, 0) }

func (w *World) resolve(path string, follow bool, hops int) *Node {
	const mostHops = 40
	if hops > mostHops || !Known(path) || !filepath.IsAbs(path) {
		return nil
	}
	volume := filepath.VolumeName(path)
	if w.roots[volume] == nil {
		w.roots[volume] = &Node{Name: volume + separator, Origin: volume + separator, Type: fs.ModeDir}
	}
	node, names := w.roots[volume], strings.Split(filepath.ToSlash(path[len(volume):]), "/")
	for i, name := range names {
		switch {
		case !node.IsDir():
			return nil
		case name == ".." && node.parent != nil:
			node = node.parent
		case name != "" && name != "." && name != "..":
			node = node.Child(name)
		}
		if node.IsLink() && (follow || i < len(names)-1) {
			node = w.resolve(node.pointsAt(), true, hops+1)
		}
	}
	return node
}

func (n *Node) pointsAt() string {
	if filepath.IsAbs(n.Target()) {
		return n.Target()
	}
	return Join(n.parent.Path(), n.Target())
}

// ReadDir is os.ReadDir for the picture.
func (w *World) ReadDir(path string) ([]fs.DirEntry, error) {
	switch node := w.Follow(path); {
	case node == nil || w.Stopped():
		return nil, fs.ErrNotExist
	case !node.IsDir():
		return nil, syscall.ENOTDIR
	default:
		var entries []fs.DirEntry
		for _, child := range node.Children() {
			entries = append(entries, dirEntry{child})
		}
		return entries, nil
	}
}

type dirEntry struct{ *Node }

func (e dirEntry) Name() string               { return e.Node.Name }
func (e dirEntry) Type() fs.FileMode          { return e.Node.Type }
func (e dirEntry) Info() (fs.FileInfo, error) { return os.Lstat(e.Origin) }
