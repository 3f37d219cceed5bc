package git

import (
	"context"
	"io"
	"strings"
)

// Pack writes the objects that the tips reach and the others do not. It changes nothing in the repository.
func (c Checkout) Pack(ctx context.Context, tips, others []string, out io.Writer) error {
	return c.stream(ctx, strings.NewReader(revisions(tips, others)), out, "pack-objects", "--revs", "--stdout", "--quiet")
}

// Unpack adds a pack's objects.
func (c Checkout) Unpack(ctx context.Context, pack io.Reader) error {
	return c.stream(ctx, pack, io.Discard, "unpack-objects", "-q")
}

// CreateRef fails if the ref exists, or if any of the history that it would name is missing.
func (c Checkout) CreateRef(ctx context.Context, name, object string) error {
	if _, err := c.run(ctx, "rev-list", "--quiet", object, "--not", "--all"); err != nil {
		return err
	}
	_, err := c.run(ctx, "update-ref", name, object, "")
	return err
}

// StoreStash puts a stash's commit back on top of the stash.
func (c Checkout) StoreStash(ctx context.Context, stash Commit) error {
	_, err := c.run(ctx, "update-ref", "--create-reflog", "-m", stash.Subject, "refs/stash", stash.ID)
	return err
}

// StoreBlob adds content as it is, through no filter.
func (c Checkout) StoreBlob(ctx context.Context, content io.Reader) error {
	return c.stream(ctx, content, io.Discard, "hash-object", "-w", "--no-filters", "--stdin")
}

// Stage puts stored blobs into the index, and leaves the files alone.
func (c Checkout) Stage(ctx context.Context, entries []Entry) error {
	var lines strings.Builder
	for _, entry := range entries {
		lines.WriteString(entry.Mode + " " + entry.Blob + "\t" + entry.Path + "\x00")
	}
	// Writing the index makes git compare recently changed files, which would run their filters.
	_, err := c.feed(ctx, lines.String(), append(c.filtersOff(ctx), "update-index", "-z", "--index-info")...)
	return err
}
