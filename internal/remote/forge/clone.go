package forge

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/share"
)

// clone is bare, so nothing is checked out and no hook or filter can run.
type clone struct {
	*git.Snapshot
	dir   string
	tip   git.Tip
	fetch func(objects []string) error
	// asked holds the objects that were requested, and failure the first error of any request.
	asked   map[string]bool
	failure error
}

// Clone fetches the names of the files at the tip of the default branch, and none of their content.
func (g Git) Clone(ctx context.Context, address string) (share.Clone, error) {
	dir, err := os.MkdirTemp("", "blastradius-clone-")
	if err != nil {
		return nil, err
	}
	c := &clone{dir: dir, asked: map[string]bool{}, fetch: func(objects []string) error {
		_, err := g.run(ctx, address, strings.Join(objects, "\n")+"\n",
			"--git-dir="+dir, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--filter=blob:none", "--stdin", "origin")
		return err
	}}
	_, err = g.run(ctx, address, "", "clone", "--quiet", "--bare", "--depth=1", "--filter=blob:none", "--no-tags", "--template=", "--", address, dir)
	if err == nil {
		err = c.open(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return c, nil
}

func (c *clone) open(ctx context.Context) (err error) {
	bare := git.Bare(c.dir)
	if c.tip, err = bare.Tip(ctx, "HEAD"); err != nil {
		if commit, resolveErr := bare.Resolve(ctx, "HEAD"); resolveErr == nil && commit == "" {
			return share.ErrNoCommits
		}
		return err
	}
	if c.Snapshot, err = bare.Snapshot(ctx, c.tip.Commit); err == nil {
		c.Provide = c.provide
	}
	return err
}

func (c *clone) Tip() git.Tip { return c.tip }

func (c *clone) Download(paths []string) error {
	objects := make([]string, len(paths))
	for i, path := range paths {
		objects[i] = c.Object(path)
	}
	return c.provide(objects...)
}

func (c *clone) provide(objects ...string) error {
	objects = slices.DeleteFunc(objects, func(object string) bool {
		asked := c.asked[object]
		c.asked[object] = true
		return asked
	})
	if len(objects) > 0 && c.failure == nil {
		c.failure = c.fetch(objects)
	}
	return c.failure
}

func (c *clone) Close() error { return errors.Join(c.failure, c.Snapshot.Close(), os.RemoveAll(c.dir)) }
