package git

import (
	"context"
	"strings"
)

// Tags lists every tag's name.
func (c Checkout) Tags(ctx context.Context) ([]string, error) { return c.tags(ctx) }

// TagsAt lists the tags of one commit.
func (c Checkout) TagsAt(ctx context.Context, commit string) ([]string, error) {
	return c.tags(ctx, "--points-at", commit)
}

// TagsBefore lists the tags of a commit and its ancestors.
func (c Checkout) TagsBefore(ctx context.Context, commit string) ([]string, error) {
	return c.tags(ctx, "--merged", commit)
}

func (c Checkout) tags(ctx context.Context, filter ...string) ([]string, error) {
	out, err := c.run(ctx, append(append([]string{"for-each-ref", "--format=%(refname:lstrip=2)"}, filter...), "refs/tags")...)
	return strings.Fields(out), err
}
