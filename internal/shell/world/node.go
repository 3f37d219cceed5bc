package world

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Node is a file, a folder or a link.
type Node struct {
	Name string
	// Type holds the type bits of a mode.
	Type fs.FileMode
	// Origin is where it is on the real disk; empty for what the line has made.
	Origin string
	// Unreadable marks a folder that could not be listed.
	Unreadable bool
	// Transient marks what has another name in reality, as a pipe or a temporary file does.
	Transient bool

	content *Content
	target  string
	parent  *Node
	// children holds nil for a name that is known to be absent.
	children map[string]*Node
	listed   bool
	info     fs.FileInfo
}

// IsDir is false for nil, as are IsFile and IsLink.
func (n *Node) IsDir() bool  { return n != nil && n.Type.IsDir() }
func (n *Node) IsFile() bool { return n != nil && n.Type.IsRegular() }
func (n *Node) IsLink() bool { return n != nil && n.Type&fs.ModeSymlink != 0 }

// Parent is nil for a root.
func (n *Node) Parent() *Node { return n.parent }

// Path is where the node is, or last was, with no link in it.
func (n *Node) Path() string {
	if n.parent == nil {
		return n.Name
	}
	return Join(n.parent.Path(), n.Name)
}

// Info describes the origin; nil when there is none.
func (n *Node) Info() fs.FileInfo {
	if n.info == nil && n.Origin != "" {
		n.info, _ = os.Lstat(n.Origin) // What has vanished meanwhile has no origin.
	}
	return n.info
}

// Size is that of the origin, or of known text.
func (n *Node) Size() int64 {
	if info := n.Info(); info != nil {
		return info.Size()
	} else if n.content != nil {
		return int64(len(n.content.Text))
	}
	return 0
}

// Target is what a link points at.
func (n *Node) Target() string {
	if n.target == "" {
		n.target, _ = os.Readlink(n.Origin) // A link that cannot be read leads nowhere.
	}
	return n.target
}

// Child is nil for a name that the folder lacks.
func (n *Node) Child(name string) *Node {
	if !n.IsDir() {
		return nil
	}
	child, known := n.children[name]
	if known || n.listed || n.Origin == "" {
		return child
	}
	origin := Join(n.Origin, name)
	if info, err := os.Lstat(origin); err == nil {
		child = &Node{Type: info.Mode().Type(), Origin: origin, info: info}
	} else if errors.Is(err, fs.ErrPermission) {
		child = &Node{Type: fs.ModeDir, Origin: origin, Unreadable: true, listed: true}
	}
	n.set(name, child)
	return child
}

func (n *Node) set(name string, child *Node) {
	if n.children == nil {
		n.children = map[string]*Node{}
	}
	n.children[name] = child
	if child != nil {
		child.Name, child.parent = name, n
	}
}

// Children lists a folder by name.
func (n *Node) Children() []*Node {
	if !n.IsDir() {
		return nil
	}
	if !n.listed && n.Origin != "" {
		n.list()
	}
	children := n.Looked()
	slices.SortFunc(children, func(a, b *Node) int { return strings.Compare(a.Name, b.Name) })
	return children
}

func (n *Node) list() {
	var entries []fs.DirEntry
	folder, err := os.Open(n.Origin)
	if err == nil {
		entries, err = folder.ReadDir(-1)
		folder.Close()
	}
	n.listed, n.Unreadable = true, err != nil
	if n.children == nil {
		n.children = make(map[string]*Node, len(entries))
	}
	nodes := make([]Node, len(entries))
	for i, entry := range entries {
		if _, known := n.children[entry.Name()]; !known {
			nodes[i] = Node{Type: entry.Type(), Origin: Join(n.Origin, entry.Name())}
			n.set(entry.Name(), &nodes[i])
		}
	}
}

// Looked lists the children that have been looked at, and reads nothing.
func (n *Node) Looked() []*Node {
	return slices.DeleteFunc(slices.Collect(maps.Values(n.children)), func(child *Node) bool { return child == nil })
}

// Stat reads the sizes and times of many nodes on all processors.
func Stat(nodes []*Node) {
	const fewest = 64
	var group sync.WaitGroup
	for part := range slices.Chunk(nodes, max(len(nodes)/runtime.NumCPU()+1, fewest)) {
		group.Go(func() {
			for _, node := range part {
				node.Info()
			}
		})
	}
	group.Wait()
}
