package git

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsBranchName reports whether git allows a branch of this name.
func IsBranchName(ctx context.Context, name string) bool {
	_, err := Checkout{Dir: "."}.run(ctx, "check-ref-format", "refs/heads/"+name)
	return err == nil && name != "HEAD" && !strings.HasPrefix(name, "-")
}

// Message is a commit's.
func (c Checkout) Message(ctx context.Context, commit string) (string, error) {
	object, err := c.run(ctx, "cat-file", "commit", commit)
	_, message, _ := strings.Cut(object, "\n\n")
	return message, err
}

// IsCheckedOut reports whether any work tree of the repository is on a branch.
func (c Checkout) IsCheckedOut(branch string) bool {
	return slices.ContainsFunc(append(c.Worktrees(), c), func(other Checkout) bool { return other.Head() == "refs/heads/"+branch })
}

// NewCommit changes some files of its parent.
type NewCommit struct {
	Parent, Message string
	// Files are the new contents, by path.
	Files map[string]string
}

// CommitTo makes a commit without the work tree, its index, hooks or filters, and puts a branch on it.
// Tip is where the branch must be until then; empty if it must not exist.
func (c Checkout) CommitTo(ctx context.Context, branch, tip string, commit NewCommit) (string, error) {
	scratch, err := os.MkdirTemp("", "blastradius-index")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	// After a failure the later commands are not run, and give nothing.
	git := func(input string, args ...string) string {
		if err != nil {
			return ""
		}
		var stderr bytes.Buffer
		cmd := c.command(ctx, append([]string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}, args...)...)
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+filepath.Join(scratch, "index"), "GIT_LITERAL_PATHSPECS=1")
		cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
		out, runErr := cmd.Output()
		if runErr != nil {
			err = c.failure(args, runErr, stderr.String())
		}
		return strings.TrimSpace(string(out))
	}
	git("", "read-tree", commit.Parent)
	for _, path := range slices.Sorted(maps.Keys(commit.Files)) {
		mode, _, _ := strings.Cut(git("", "ls-tree", commit.Parent, "--", path), " ")
		if err == nil && !strings.HasPrefix(mode, "100") {
			return "", fmt.Errorf("%s is a link, and a commit would replace it with a file", path)
		}
		object := git(commit.Files[path], "hash-object", "-w", "--no-filters", "--stdin")
		git("", "update-index", "--cacheinfo", mode, object, path)
	}
	made := git(commit.Message, "commit-tree", "--no-gpg-sign", "-p", commit.Parent, git("", "write-tree", "--missing-ok"))
	git("", "update-ref", "refs/heads/"+branch, made, tip)
	return made, err
}
