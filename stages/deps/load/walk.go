package load

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/text"
)

// Tree is a folder that is read as one repository.
type Tree struct {
	Dir      string
	Identity git.Identity
	// Paths are the files that some format reads, sorted.
	Paths []string
	// Skipped are the folders that could not be looked into, each with a gap.
	Skipped []dep.File
	// Within narrows a report to these files and folders; empty for the whole tree.
	Within []string
}

// walker lists one tree, stopping at other repositories.
type walker struct {
	Loader
	Tree
	// enters picks the folders to look into, by a path that ends in "/".
	enters func(folder string) bool
	nested []string
	// ignoredAny says that an ignore rule hid something which git may track all the same.
	ignoredAny bool
}

// Walk returns the tree at dir, and the folders of the repositories nested in it.
func (l Loader) Walk(ctx context.Context, dir string) (Tree, []string) {
	return l.walk(ctx, dir, func(string) bool { return true })
}

// WalkTo returns the files that can bear on one folder of the tree at dir: its own, and those of the folders above it.
func (l Loader) WalkTo(ctx context.Context, dir, folder string) Tree {
	tree, _ := l.walk(ctx, dir, func(above string) bool { return OnTheWay(above, folder) })
	tree.Paths = slices.DeleteFunc(tree.Paths, func(path string) bool { return !OnTheWay(path, folder) })
	return tree
}

// OnTheWay reports whether a file lies in a folder or above it.
func OnTheWay(file, folder string) bool {
	return strings.HasPrefix(folder+"/", file[:strings.LastIndexByte(file, '/')+1])
}

func (l Loader) walk(ctx context.Context, dir string, enters func(string) bool) (Tree, []string) {
	w := walker{Loader: l, Tree: Tree{Dir: dir, Identity: git.FolderIdentity(dir)}, enters: enters}
	var ignores git.Ignores
	checkout, isCheckout := git.At(dir)
	if isCheckout {
		w.Identity, ignores = checkout.Identity(), ignores.With("", checkout.Excludes())
	}
	w.folder("", ignores)
	if isCheckout && w.ignoredAny {
		w.addTracked(ctx, checkout)
	}
	slices.Sort(w.Paths)
	w.Paths = slices.Compact(w.Paths)
	return w.Tree, w.nested
}

// folder visits a folder whose path is empty or ends in "/".
func (w *walker) folder(prefix string, ignores git.Ignores) {
	dir := filepath.Join(w.Dir, prefix)
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.skip(prefix, dep.Gap{Reason: "cannot be listed: " + errors.Unwrap(err).Error(), Decisive: true})
	}
	if prefix != "" && (holds(entries, "pyvenv.cfg") || holds(entries, ".git") && w.takeNested(prefix)) {
		return
	}
	if holds(entries, ".gitignore") {
		// Rules that cannot be read hide nothing, which is the safe way to be wrong.
		rules, _ := text.Read(os.DirFS(dir), ".gitignore")
		ignores = ignores.With(prefix, rules)
	}
	for _, entry := range entries {
		w.visit(prefix+entry.Name(), entry, ignores)
	}
}

func (w *walker) visit(path string, entry fs.DirEntry, ignores git.Ignores) {
	switch {
	case entry.IsDir() && (isInstalled(entry.Name()) || !w.enters(path+"/")), !entry.IsDir() && !w.Reads(path):
	case ignores.Match(path, entry.IsDir()):
		// A folder of clones often ignores them, and they are repositories all the same.
		if !entry.IsDir() || !w.takeNested(path) {
			w.ignoredAny = true
		}
	case entry.IsDir():
		w.folder(path+"/", ignores)
	default:
		w.Paths = append(w.Paths, path)
	}
}

// takeNested reports whether a folder is another repository, and notes it if so.
func (w *walker) takeNested(path string) bool {
	checkout, ok := git.At(filepath.Join(w.Dir, path))
	if ok && checkout.IsSubmodule() {
		w.skip(path, dep.Gap{Reason: "a submodule is not examined with its parent: name its folder to examine it"})
	} else if ok {
		w.nested = append(w.nested, checkout.Dir)
	}
	return ok
}

func (w *walker) addTracked(ctx context.Context, checkout git.Checkout) {
	paths, err := checkout.TrackedIgnored(ctx)
	if err != nil {
		w.skip(".gitignore", dep.Gap{Reason: "ignored files were skipped, though some may be committed: " + err.Error()})
	}
	for _, path := range w.Select(paths) {
		if _, err := os.Lstat(filepath.Join(w.Dir, path)); err == nil {
			w.Paths = append(w.Paths, path)
		}
	}
}

func (w *walker) skip(path string, gap dep.Gap) {
	w.Skipped = append(w.Skipped, dep.File{
		Path:   filepath.ToSlash(filepath.Clean(path)),
		Facts:  dep.Facts{Gaps: []dep.Gap{gap}},
		Inputs: dep.Inputs{Format: gap.Reason},
	})
}

func holds(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

// isInstalled knows the folders in which tools keep other people's code.
func isInstalled(folder string) bool {
	switch folder {
	case ".git", "node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store", "vendor",
		".terraform", ".terragrunt-cache", ".terragrunt-stack", ".venv", "site-packages", ".tox", "__pycache__":
		return true
	default:
		return false
	}
}

// Select keeps the paths that a format reads and that lie in no installed or vendored folder.
func (l Loader) Select(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		return !l.Reads(path) || slices.ContainsFunc(strings.Split(path, "/"), isInstalled)
	})
}
