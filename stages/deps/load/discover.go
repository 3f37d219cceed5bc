package load

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/glob"
)

// Discover finds the repositories at or under a path, primary checkouts first.
// A path inside a repository gives that repository, narrowed by Within, because
// its lockfiles may lie above. Files in no repository count as one, known by its folder.
func (l Loader) Discover(ctx context.Context, path string) ([]Tree, error) {
	path, dir, err := locate(path)
	if err != nil {
		return nil, err
	}
	if checkout, ok := git.Enclosing(dir); ok && checkout.Dir != path {
		if trees := l.part(ctx, checkout.Dir, path); trees != nil {
			return trees, nil
		}
	}
	if path != dir {
		return []Tree{l.singleFile(ctx, dir, filepath.Base(path))}, nil
	}
	tree, nested := l.Walk(ctx, dir)
	return l.withNested(ctx, tree, nested), nil
}

// singleFile reads a file that the user named, though git may ignore it. Its folder stands for its repository.
func (l Loader) singleFile(ctx context.Context, dir, name string) Tree {
	tree, _ := l.Walk(ctx, dir)
	tree.Within = []string{name}
	l = l.recognising(os.DirFS(dir), tree.Within)
	if _, known := l.format(name); !known {
		tree.skip(name, unknownFile())
	}
	if at, listed := slices.BinarySearch(tree.Paths, name); !listed && l.Reads(name) {
		tree.Paths = slices.Insert(tree.Paths, at, name)
	}
	return tree
}

// Excluding takes other patterns in the place of the repository's own settings.
func (t Tree) Excluding(patterns glob.Set) Tree {
	t.Paths = slices.DeleteFunc(slices.Clone(t.Paths), func(path string) bool { return path == dep.SettingsFile || patterns.MatchPath(path) })
	return t
}

// Join adds what was asked for in another tree of the same folder.
func (t *Tree) Join(other Tree) {
	isWhole := len(t.Within) == 0 || len(other.Within) == 0
	t.Within = append(t.Within, other.Within...)
	if isWhole {
		t.Within = nil
	}
	t.Paths = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Paths, other.Paths))))
	t.Skipped = dep.Merge(t.Skipped, other.Skipped, nil)
}

// locate returns a path without links, and the folder that it is or lies in.
func locate(path string) (resolved, dir string, err error) {
	if _, err := os.Stat(path); err != nil {
		return "", "", err
	}
	if resolved, err = filepath.Abs(path); err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if info, statErr := os.Stat(resolved); statErr == nil && !info.IsDir() {
		return resolved, filepath.Dir(resolved), err
	}
	return resolved, resolved, err
}

// part returns nil when the repository has no manifest at path, as when it ignores that folder.
func (l Loader) part(ctx context.Context, top, path string) []Tree {
	tree, nested := l.Walk(ctx, top)
	within, _ := filepath.Rel(top, path)
	tree.Within = []string{filepath.ToSlash(within)}
	isSkipped := func(file dep.File) bool { return tree.Covers(file.Path) && !slices.Contains(tree.Within, file.Path) }
	own, _ := l.setCopiesAside(tree.Paths)
	if !slices.ContainsFunc(own, tree.Covers) && !slices.ContainsFunc(tree.Skipped, isSkipped) {
		return nil
	}
	outside := func(dir string) bool { return !strings.HasPrefix(dir, path+string(filepath.Separator)) }
	return l.withNested(ctx, tree, slices.DeleteFunc(nested, outside))
}

func (l Loader) withNested(ctx context.Context, top Tree, nested []string) []Tree {
	trees := []Tree{top}
	if _, isCheckout := git.At(top.Dir); !isCheckout && len(nested) > 0 {
		trees = l.looseFolders(top)
	}
	for i := 0; i < len(nested); i++ {
		tree, deeper := l.Walk(ctx, nested[i])
		trees, nested = append(trees, tree), append(nested, deeper...)
	}
	slices.SortStableFunc(trees, ComparePrimacy)
	return trees
}

// looseFolders makes each project that sits among clones, but is no clone, a repository of its own.
func (l Loader) looseFolders(top Tree) []Tree {
	var trees []Tree
	paths := top.Paths
	top.Paths = nil
	for _, path := range paths {
		folder, rest, isNested := strings.Cut(path, "/")
		if !isNested || !l.Reads(rest) {
			top.Paths = append(top.Paths, path)
			continue
		}
		if dir := filepath.Join(top.Dir, folder); len(trees) == 0 || trees[len(trees)-1].Dir != dir {
			trees = append(trees, Tree{Dir: dir, Identity: git.FolderIdentity(dir)})
		}
		last := &trees[len(trees)-1]
		last.Paths = append(last.Paths, rest)
	}
	if len(top.Paths)+len(top.Skipped) > 0 {
		trees = append(trees, top)
	}
	return trees
}

// ComparePrimacy orders the checkouts of one repository so that the likeliest primary comes first.
func ComparePrimacy(a, b Tree) int {
	return cmp.Or(cmp.Compare(a.distance(), b.distance()), strings.Compare(a.Dir, b.Dir))
}

// distance is 0 for a checkout in a folder of the repository's own name, and 2 for a worktree or local clone.
func (t Tree) distance() int {
	switch {
	case t.Identity.Copy:
		return 2
	case strings.EqualFold(filepath.Base(t.Dir), filepath.Base(t.Identity.Name)):
		return 0
	default:
		return 1
	}
}

// Covers reports whether a file lies in the part of the tree that was asked for.
func (t Tree) Covers(path string) bool {
	return len(t.Within) == 0 || slices.ContainsFunc(t.Within, func(part string) bool {
		return strings.HasPrefix(path+"/", part+"/")
	})
}

// Beneath reports whether the part that was asked for lies in a file's folder or below, where the file may govern it.
func (t Tree) Beneath(file string) bool {
	return slices.ContainsFunc(t.Within, func(part string) bool { return OnTheWay(file, part) })
}

// RealPath follows the links in as much of a path as exists.
func RealPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return target
	}
	return filepath.Join(RealPath(filepath.Dir(path)), filepath.Base(path))
}
