package impact

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Request names a diff.
type Request struct {
	// Dir is in the repository.
	Dir string
	// Base is a revision: the diff starts at its merge base with Head.
	Base string
	// Head is a revision, or empty for the work tree with its uncommitted and untracked files.
	Head string
}

// Change is a diff that git has resolved.
type Change struct {
	Checkout git.Checkout
	// Dir is the request's folder, absolute and without links.
	Dir string
	// From and To are commits. To is empty for the work tree.
	From, To string
	// Files are the changed paths. Excluded counts those that Narrow left out for the user's settings.
	Files    []string
	Excluded int
	// Within holds the folder that Narrow kept; it is empty for the whole repository.
	Within []string
}

// Open lists what a diff changes in the whole repository.
func Open(ctx context.Context, request Request) (Change, error) {
	dir, err := filepath.Abs(request.Dir)
	if err != nil {
		return Change{}, err
	}
	dir = load.RealPath(dir)
	checkout, ok := git.Enclosing(dir)
	if !ok {
		return Change{}, fmt.Errorf("%s is not in a git repository, which a diff needs", request.Dir)
	}
	from, to, err := checkout.Span(ctx, request.Base, request.Head)
	if err != nil {
		return Change{}, err
	}
	files, err := checkout.Touched(ctx, from, to)
	return Change{Checkout: checkout, Dir: dir, From: from, To: to, Files: files}, err
}

// Narrow leaves out the changed files that lie outside Dir, and those that the user excludes.
func (c Change) Narrow(exclude config.Exclusions) (Change, error) {
	identity := c.Checkout.Identity()
	if exclude.Repository(identity.Key, identity.Name, c.Checkout.Dir) {
		return Change{}, fmt.Errorf("%s: %w", identity.Name, index.ErrExcluded)
	}
	c.Files = slices.Clone(c.Files)
	if folder, _ := filepath.Rel(c.Checkout.Dir, c.Dir); folder != "." {
		c.Within = []string{filepath.ToSlash(folder)}
		part := load.Tree{Within: c.Within}
		c.Files = slices.DeleteFunc(c.Files, func(file string) bool { return !part.Covers(file) })
	}
	within := len(c.Files)
	c.Files = slices.DeleteFunc(c.Files, exclude.Paths.MatchPath)
	c.Excluded = within - len(c.Files)
	return c, nil
}
