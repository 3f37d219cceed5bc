package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
)

// Files is the files of a commit or of the work tree. No link in it leads outside.
type Files struct {
	fs.FS
	// Paths are sorted.
	Paths []string
	Close func() error
}

// Files opens a commit, or for an empty one the work tree, untracked files included. The caller closes it.
func (c Checkout) Files(ctx context.Context, commit string) (Files, error) {
	if commit != "" {
		snapshot, err := c.Snapshot(ctx, commit)
		if err != nil {
			return Files{}, err
		}
		return Files{snapshot, snapshot.Paths(), snapshot.Close}, nil
	}
	paths, pathsErr := c.WorkPaths(ctx)
	deleted, err := c.records(ctx, "ls-files", "-z", "--deleted")
	if err := errors.Join(pathsErr, err); err != nil {
		return Files{}, err
	}
	root, err := os.OpenRoot(c.Dir)
	if err != nil {
		return Files{}, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		_, isDeleted := slices.BinarySearch(deleted, path)
		return isDeleted
	})
	return Files{root.FS(), slices.Compact(slices.Sorted(slices.Values(paths))), root.Close}, nil
}
