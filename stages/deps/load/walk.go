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
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/text"
)

// Tree is a folder that is read as one repository.
type Tree struct {
	Dir      string
	Identity git.Identity
	// Paths are the files that some format reads, sorted.
	Paths []string
	// Untracked are those of Paths that git ignores. They are lockfiles, which decide what is installed here all the same.
	Untracked []string
	// Skipped are the files and folders that were not looked at, each with a gap.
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
	// marked are the folders that a marker file has shown to be installed.
	marked map[string]bool
	// ignoredAny says that an ignore rule hid something which git may track all the same.
	ignoredAny bool
}

// Walk returns the tree at dir, and the folders of the repositories nested in it.
func (l Loader) Walk(ctx context.Context, dir string) (Tree, []string) {
	w := l.walk(ctx, dir, func(string) bool { return true })
	if checkout, ok := git.At(dir); ok {
		w.skipAbsentSubmodules(checkout)
		w.skipOutsideSparse(ctx, checkout)
	}
	return w.Tree, w.nested
}

// WalkTo returns the files that can bear on one folder of the tree at dir: its own, and those of the folders above it.
func (l Loader) WalkTo(ctx context.Context, dir, folder string) Tree {
	tree := l.walk(ctx, dir, func(above string) bool { return OnTheWay(above, folder) }).Tree
	tree.Paths = slices.DeleteFunc(tree.Paths, func(path string) bool { return !OnTheWay(path, folder) })
	return tree
}

// OnTheWay reports whether a file lies in a folder or above it.
func OnTheWay(file, folder string) bool {
	return strings.HasPrefix(folder+"/", file[:strings.LastIndexByte(file, '/')+1])
}

func (l Loader) walk(ctx context.Context, dir string, enters func(string) bool) *walker {
	w := &walker{Loader: l, Tree: Tree{Dir: dir, Identity: git.FolderIdentity(dir)}, enters: enters, marked: map[string]bool{}}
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
	return w
}

// folder visits a folder whose path is empty or ends in "/".
func (w *walker) folder(prefix string, ignores git.Ignores) {
	dir := filepath.Join(w.Dir, prefix)
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.skip(prefix, dep.Gap{Kind: report.GapUnreadable, Reason: "cannot be listed: " + errors.Unwrap(err).Error(), Decisive: true})
	}
	for _, entry := range entries {
		if folder := markedAsInstalled(prefix, entry.Name()); folder != "" {
			w.marked[folder] = true
		}
	}
	if w.marked[prefix] || prefix != "" && holds(entries, ".git") && w.takeNested(prefix) {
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
	case entry.IsDir():
		w.visitFolder(path, ignores)
	case w.Reads(path):
		w.visitFile(path, ignores)
	case entry.Type() == fs.ModeSymlink && !isInstalled(path) && !ignores.Match(path, true):
		w.skipLinkToOutside(path)
	}
}

func (w *walker) visitFolder(path string, ignores git.Ignores) {
	if isInstalled(path) || !w.enters(path+"/") {
		return
	}
	if !ignores.Match(path, true) {
		w.folder(path+"/", ignores)
		return
	}
	// A folder of clones often ignores them, and they are repositories all the same.
	isRepository := w.takeNested(path)
	w.ignoredAny = w.ignoredAny || !isRepository
}

func (w *walker) visitFile(path string, ignores git.Ignores) {
	if !ignores.Match(path, false) {
		w.Paths = append(w.Paths, path)
		return
	}
	w.ignoredAny = true
	if w.IsLockfile(path) {
		w.Paths = append(w.Paths, path)
		w.Untracked = append(w.Untracked, path)
	}
}

// takeNested reports whether a folder is another repository, and notes it if so.
func (w *walker) takeNested(path string) bool {
	checkout, ok := git.At(filepath.Join(w.Dir, path))
	if ok && checkout.IsSubmodule() {
		w.skip(path, dep.Gap{Kind: report.GapSkipped, Reason: "a submodule is not examined with its parent: name its folder to examine it"})
	} else if ok {
		w.nested = append(w.nested, checkout.Dir)
	}
	return ok
}

func (w *walker) addTracked(ctx context.Context, checkout git.Checkout) {
	paths, err := checkout.TrackedIgnored(ctx)
	if err != nil {
		w.skip(".gitignore", dep.Gap{Kind: report.GapSkipped, Reason: "ignored files were skipped, though some may be committed: " + err.Error()})
	}
	tracked := w.Select(paths)
	w.Untracked = slices.DeleteFunc(w.Untracked, func(path string) bool { return slices.Contains(tracked, path) })
	for _, path := range tracked {
		if _, err := os.Lstat(filepath.Join(w.Dir, path)); err == nil {
			w.Paths = append(w.Paths, path)
		}
	}
}

func holds(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}
