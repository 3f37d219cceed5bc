package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Base returns the commit that the work tree's changes start from: where HEAD left ref.
// In a shallow clone that holds ref but not that history, it is ref itself.
func (c Checkout) Base(ctx context.Context, ref string) (string, error) {
	commit, err := c.run(ctx, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return "", c.explainMissing(ref, err)
	}
	commit = strings.TrimSpace(commit)
	if fork, err := c.run(ctx, "merge-base", commit, "HEAD"); err == nil {
		return strings.TrimSpace(fork), nil
	}
	return commit, nil
}

func (c Checkout) explainMissing(ref string, cause error) error {
	if _, err := os.Stat(filepath.Join(c.CommonDir, "shallow")); err == nil {
		return fmt.Errorf("%s is a shallow clone that lacks %q: run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, "+
			"or check out with `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab)", c.Dir, ref)
	}
	return fmt.Errorf("%s has no revision %q: check the name, or fetch it (%w)", c.Dir, ref, cause)
}
