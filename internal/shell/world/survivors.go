package world

import (
	"path/filepath"
	"slices"
	"strings"
)

// Survivors is what is left on the disk at the end.
type Survivors struct {
	w *World
	// Placed lists what the line has made, moved, copied or edited.
	Placed []*Node
	// copies holds, by origin, the nodes that are no longer just where the disk has them.
	copies map[string][]*Node
}

// Survivors walks the part of the picture that was looked at.
func (w *World) Survivors() *Survivors {
	s := &Survivors{w: w, copies: map[string][]*Node{}}
	for _, root := range w.roots {
		s.visit(root)
	}
	return s
}

func (s *Survivors) visit(folder *Node) {
	for name, node := range folder.children {
		if node == nil {
			continue
		}
		displaced := !isChild(node.Origin, folder.Origin, name)
		if displaced && node.Origin != "" {
			s.copies[node.Origin] = append(s.copies[node.Origin], node)
		}
		if displaced || node.IsFile() && node.content != nil && node.content.Origin == "" {
			s.Placed = append(s.Placed, node)
		}
		s.visit(node)
	}
}

func isChild(path, folder, name string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, separator))
	return ok && folder != "" && len(rest) == len(name)+1 && rest[1:] == name
}

// Has reports whether what is at a real path is still somewhere on the disk.
func (s *Survivors) Has(origin string) bool {
	if s.InPlace(origin) {
		return true
	}
	for path := origin; len(s.copies) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		for _, node := range s.copies[path] {
			if node.keeps(origin) {
				return true
			}
		}
	}
	return false
}

// keeps takes an origin at or below the node's own.
func (n *Node) keeps(origin string) bool {
	for n.Origin != origin {
		name, _, _ := strings.Cut(strings.TrimPrefix(origin[len(n.Origin):], separator), separator)
		child, known := n.children[name]
		if !known {
			return true
		}
		if child == nil || !isChild(child.Origin, n.Origin, name) {
			return false
		}
		n = child
	}
	return true
}

// InPlace reports whether what is at a real path is still there.
func (s *Survivors) InPlace(origin string) bool {
	root := s.w.roots[filepath.VolumeName(origin)]
	return root == nil || root.keeps(origin)
}

// Deletes reports whether the line takes away something that is on the real disk by now.
func (w *World) Deletes(path string) bool {
	origin, err := filepath.EvalSymlinks(path)
	return err == nil && slices.ContainsFunc(w.Casualties, func(casualty Casualty) bool {
		return casualty.Node.Origin != "" && Within(origin, casualty.Node.Origin)
	})
}
