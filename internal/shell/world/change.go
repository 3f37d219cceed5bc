package world

import (
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
)

// ByName marks the casualties as named, until its result is called.
func (w *World) ByName() (done func()) {
	w.naming = true
	return func() { w.naming = false }
}

// Remove takes a node, and all below it, out of its folder.
func (w *World) Remove(node *Node) { w.destroy(node, false) }

// RemoveAllButGit empties a folder except for its .git, or removes a file.
func (w *World) RemoveAllButGit(node *Node) {
	if !node.IsDir() {
		w.Remove(node)
	}
	for _, child := range node.Children() {
		if child.Name != ".git" {
			w.Remove(child)
		}
	}
}

func (w *World) destroy(node *Node, replaced bool) {
	if node == nil {
		return
	}
	w.Destroys("")
	if node.parent == nil {
		w.Blind("deletes the whole disk")
		return
	}
	node.parent.children[node.Name] = nil
	w.Casualties = append(w.Casualties, Casualty{node, w.Step, replaced, w.naming})
}

// put places a node, in place of any other. It fails where the folder is absent.
func (w *World) put(path string, node *Node) bool {
	dir, name := filepath.Split(strings.TrimRight(path, separator))
	folder := w.Follow(dir)
	if folder == nil && w.Opaque {
		folder = w.MakeFolder(dir)
	}
	if !folder.IsDir() || name == "" || name == "." || name == ".." || !Known(name) {
		return false
	}
	if old := folder.Child(name); old != node {
		w.destroy(old, true)
	}
	folder.set(name, node)
	return true
}

// MakeFolder is mkdir -p. It is nil when something else is in the way.
func (w *World) MakeFolder(path string) *Node {
	path = strings.TrimRight(path, separator)
	if node := w.Follow(path + separator); node != nil || !Known(path) || !filepath.IsAbs(path) || w.Find(path) != nil {
		return node
	}
	if dir, _ := filepath.Split(path); w.MakeFolder(dir) != nil && w.Find(path) == nil {
		w.put(path, &Node{Type: fs.ModeDir})
	}
	return w.Follow(path)
}

// Write replaces a file's content, through any link. A device takes it and loses nothing.
func (w *World) Write(path string, content *Content) bool {
	switch node := w.Follow(path); {
	case node.IsDir():
		return false
	case node != nil && !node.IsFile():
		return true
	case node != nil:
		path = node.Path()
	}
	return w.Place(path, content)
}

// Place puts a file at a path, in place of whatever is there.
func (w *World) Place(path string, content *Content) bool {
	return w.put(path, &Node{Origin: content.Origin, content: content})
}

// Edit changes a file in a way that keeps what it had, and makes one that is absent.
func (w *World) Edit(path string, change func(old *Content) *Content) bool {
	node := w.Follow(path)
	if !node.IsFile() {
		return w.Write(path, change(&Content{}))
	}
	node.content = change(node.Content())
	return true
}

// Link makes a symbolic link, in place of whatever is there.
func (w *World) Link(path, target string) bool {
	return w.put(path, &Node{Type: fs.ModeSymlink, target: target})
}

// Move renames a node, in place of whatever is there.
func (w *World) Move(node *Node, path string) bool {
	from, name := node.parent, node.Name
	if folder := w.Follow(filepath.Dir(strings.TrimRight(path, separator))); from == nil || folder != nil && Within(folder.Path(), node.Path()) {
		return false
	}
	from.children[name] = nil
	if !w.put(path, node) {
		from.children[name] = node
		return false
	}
	return true
}

// Copy is cp -R to exactly this path: folders merge, and files are written through links.
func (w *World) Copy(node *Node, path string) bool { return w.merge(node.clone(), path) }

func (w *World) merge(node *Node, path string) bool {
	existing := w.Follow(path)
	switch {
	case w.Stopped() || existing != nil && existing.IsDir() != node.IsDir():
		return false
	case existing.IsDir():
		for _, child := range node.Children() {
			w.merge(child, Join(path, child.Name))
		}
		return true
	case existing != nil && node.IsFile():
		return !existing.IsFile() || existing.Content() == node.Content() || w.put(existing.Path(), node)
	default:
		return w.put(path, node)
	}
}

func (n *Node) clone() *Node {
	n.Content()
	copied := *n
	copied.children = nil
	for name, child := range n.children {
		if child != nil {
			child = child.clone()
		}
		copied.set(name, child)
	}
	return &copied
}

// Archive writes a file from which the nodes can be had back.
func (w *World) Archive(path string, nodes []*Node) bool {
	archive := &Node{content: &Content{Text: Unknown}}
	for _, node := range nodes {
		archive.set(node.Path(), node.clone())
	}
	return w.put(path, archive)
}

// Pipe gives content a path that is on no disk.
func (w *World) Pipe(content *Content) string {
	w.Follow(separator)
	path := separator + ".pipe" + strconv.Itoa(w.pipes)
	w.pipes++
	w.roots[""].set(path[1:], &Node{content: &Content{Text: content.Text}, Transient: true})
	return path
}
