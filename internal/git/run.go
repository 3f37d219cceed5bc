// Package git answers named questions about a repository, without running any of its code.
// It uses only what git 2.30 has.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// command prepares git with everything off that a repository's config could turn into a program or a download.
// The file monitor is left empty, because git before 2.36 takes "false" for a program's name.
func (c Checkout) command(ctx context.Context, args ...string) *exec.Cmd {
	safe := []string{
		"-C", c.Dir, "--no-pager", "--no-optional-locks",
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "protocol.allow=never",
	}
	cmd := exec.CommandContext(ctx, "git", append(safe, args...)...)
	cmd.Env = append(Environment(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	return cmd
}

// Environment is the process's own, made fit for a git that asks nothing and answers in English.
func Environment() []string {
	return append(slices.DeleteFunc(os.Environ(), redirectsGit), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
}

// redirectsGit picks out what a git hook inherits, which would point git at the hook's repository instead.
func redirectsGit(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
}

func (c Checkout) run(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := c.command(ctx, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", c.failure(args, err, stderr.String())
	}
	return string(out), nil
}

// failure describes a git command that failed.
func (c Checkout) failure(args []string, cause error, stderr string) error {
	// Each version of git has its own words for an object that it was not allowed to download.
	for _, refusal := range []string{"promisor remote", "lazy fetching disabled", "' not allowed"} {
		if strings.Contains(stderr, refusal) {
			return fmt.Errorf("%w (%w)", c.lacksObjects(), cause)
		}
	}
	return fmt.Errorf("git %s: %w: %s", args[0], cause, strings.TrimSpace(stderr))
}

func (c Checkout) lacksObjects() error {
	return fmt.Errorf("%s is a partial clone that lacks files of an earlier commit, and blastradius downloads nothing into it: "+
		"clone it without --filter, or remove `filter:` from the checkout step in CI", c.Dir)
}

// records runs a command that ends each record with NUL.
func (c Checkout) records(ctx context.Context, args ...string) ([]string, error) {
	out, err := c.run(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// TrackedIgnored lists the files that are committed although an ignore rule matches them.
func (c Checkout) TrackedIgnored(ctx context.Context) ([]string, error) {
	return c.records(ctx, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
}
