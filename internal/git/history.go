package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
)

// mostCommits bounds each search of history for content that is about to go.
const mostCommits = "--max-count=1000"

// Commit is an id and a subject.
type Commit struct{ ID, Subject string }

func (c Checkout) stream(ctx context.Context, in io.Reader, out io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := c.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, &stderr
	if err := cmd.Run(); err != nil {
		return c.failure(args, err, stderr.String())
	}
	return nil
}

func (c Checkout) feed(ctx context.Context, input string, args ...string) (string, error) {
	var out strings.Builder
	err := c.stream(ctx, strings.NewReader(input), &out, args...)
	return out.String(), err
}

// revisions is the input that selects what the tips reach and the others do not.
func revisions(tips, others []string) string {
	var lines strings.Builder
	for _, tip := range tips {
		lines.WriteString(tip + "\n")
	}
	for _, other := range others {
		lines.WriteString("^" + other + "\n")
	}
	return lines.String()
}

// Resolve is the commit that a revision names; empty when it names none.
func (c Checkout) Resolve(ctx context.Context, revision string) (string, error) {
	out, err := c.run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// Parents lists a commit's parents.
func (c Checkout) Parents(ctx context.Context, commit string) ([]string, error) {
	out, err := c.run(ctx, "rev-parse", commit+"^@")
	return strings.Fields(out), err
}

// Fork is the best common ancestor of a commit and any of the others; empty when there is none.
func (c Checkout) Fork(ctx context.Context, commit string, others ...string) (string, error) {
	out, err := c.run(ctx, append([]string{"merge-base", commit}, others...)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// Only lists the commits that the tips reach and the others do not, newest first.
func (c Checkout) Only(ctx context.Context, tips, others []string) ([]Commit, error) {
	out, err := c.feed(ctx, revisions(tips, others), "rev-list", "--pretty=oneline", "--stdin")
	return commits(out), err
}

// Stashes lists the stash, newest first. The ref must exist.
func (c Checkout) Stashes(ctx context.Context) (stashes []Commit, err error) {
	for line := range strings.Lines(readSmall(c.CommonDir, "logs/refs/stash")) {
		about, subject, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if fields := strings.Fields(about); len(fields) > 1 {
			stashes = append(stashes, Commit{fields[1], subject})
		}
	}
	slices.Reverse(stashes)
	if stashes != nil { // With reftables there is no such file.
		return stashes, nil
	}
	out, err := c.run(ctx, "log", "--walk-reflogs", "--no-show-signature", "--no-color", "--format=%H %gs", "refs/stash", "--")
	return commits(out), err
}

// Past lists the commits in the reflog of a ref, which must exist.
func (c Checkout) Past(ctx context.Context, ref string) ([]string, error) {
	out, err := c.run(ctx, "rev-list", "--walk-reflogs", mostCommits, ref, "--")
	return strings.Fields(out), err
}

func commits(out string) (list []Commit) {
	for line := range strings.Lines(out) {
		id, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		list = append(list, Commit{id, subject})
	}
	return list
}

// Since lists the recent commits that the tips reach and base does not.
func (c Checkout) Since(ctx context.Context, base string, tips []string) ([]string, error) {
	out, err := c.feed(ctx, revisions(tips, []string{base}), "rev-list", "--no-merges", mostCommits, "--stdin")
	return strings.Fields(out), err
}
