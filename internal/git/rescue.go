package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
)

// BlobID is the name that git gives content, in a repository whose ids are as long as the example.
func BlobID(content, example string) string {
	hash := sha1.New()
	if len(example) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	_, _ = io.Copy(hash, strings.NewReader(content)) // A hash takes any write.
	return hex.EncodeToString(hash.Sum(nil))
}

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
