package packages

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
)

// longest bounds one run of a package manager.
const longest = 10 * time.Minute

// Run runs a program from PATH in a folder, with some more variables, and gives what it printed.
func Run(ctx context.Context, dir string, variables []string, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second
	// Git's environment points no git that the program starts at the repository of a hook.
	inherited := slices.DeleteFunc(git.Environment(), func(variable string) bool { return variable == "LC_ALL=C" })
	cmd.Env = slices.Concat(inherited, []string{"PWD=" + dir}, variables)
	out, err := cmd.Output()
	switch {
	case err == nil || errors.Is(err, exec.ErrNotFound):
		return out, err
	case ctx.Err() != nil:
		return out, fmt.Errorf("%s was stopped: %w", program, ctx.Err())
	default:
		said := cmp.Or(complaints(stderr.String()), complaints(string(out)), err.Error())
		return out, failure(program, strings.ReplaceAll(said, dir, "."))
	}
}

// complaints drops the lines in which package managers tell their progress.
func complaints(said string) string {
	progress := []string{
		"go: downloading", "go: upgraded", "Progress:", "Scope:", "WARN", "warning", "npm warn", "➤ YN0000", "Updating ", "Resolving ",
		"Fetching ", "Loading ", "Using ", "Skipping ", "Downloading ",
	}
	var kept strings.Builder
	for line := range strings.Lines(said) {
		line = strings.TrimSpace(line)
		if line != "" && !slices.ContainsFunc(progress, func(start string) bool { return strings.HasPrefix(line, start) }) {
			kept.WriteString(line + "\n")
		}
	}
	return kept.String()
}

// failure keeps the start of what a tool said, without the credentials of any address in it.
func failure(program, said string) error {
	const mostWords = 40
	words := strings.Fields(strings.NewReplacer("npm error", "", "npm ERR!", "").Replace(said))
	words = words[:min(len(words), mostWords)]
	for i, word := range words {
		if strings.Contains(word, "://") {
			words[i] = dep.WithoutCredentials(word)
		}
	}
	return fmt.Errorf("%s failed: %s", program, strings.Join(words, " "))
}
