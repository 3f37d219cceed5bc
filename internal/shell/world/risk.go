package world

import "slices"

// Risk records that a program may destroy something at a path, in a way that cannot be modelled.
// It leaves out the home folder and those above it, which hold too much to save.
func (w *World) Risk(path string) {
	node := w.Follow(path)
	if node == nil || node.Origin == "" || node.Parent() == nil {
		return
	}
	if slices.ContainsFunc(w.AtRisk, func(folder string) bool { return Within(node.Origin, folder) }) {
		return
	}
	if home := w.Follow(w.Home); home == nil || !Within(home.Path(), node.Origin) {
		w.AtRisk = append(w.AtRisk, node.Origin)
	}
}

// RiskFolder is Risk for a working folder, which counts only within a checkout.
func (w *World) RiskFolder(dir string) {
	if w.WorktreeAt(dir) != nil {
		w.Risk(dir)
	}
}

// ChangesDatabase records that rows of a database file may be changed or deleted.
func (w *World) ChangesDatabase(path string) {
	if node := w.Follow(path); node.IsFile() && node.Origin != "" {
		w.Databases = appendNew(w.Databases, node.Origin)
	}
}

// Watch records that a program may create files in a folder.
func (w *World) Watch(dir string) {
	if node := w.Follow(dir); node.IsDir() && node.Origin == node.Path() {
		w.Watched = appendNew(w.Watched, node.Origin)
	}
}

func appendNew(paths []string, path string) []string {
	if slices.Contains(paths, path) {
		return paths
	}
	return append(paths, path)
}
