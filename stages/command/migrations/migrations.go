// Package migrations asks a project's migration tool what is pending. It is the only place where the guard runs a project's code.
package migrations

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// Pending runs a hazard's status command. If that fails, the error is the last line that it printed.
func Pending(ctx context.Context, hazard world.Hazard) ([]string, error) {
	// env looks the program up in the PATH that the command line has set.
	cmd := exec.CommandContext(ctx, "env", slices.Concat(hazard.Env, hazard.Status)...)
	cmd.Dir = hazard.Dir
	cmd.WaitDelay = 100 * time.Millisecond
	out, err := cmd.CombinedOutput()
	// Prisma exits 1 when something is pending.
	if names := pendingIn(string(out)); len(names) > 0 || err == nil {
		return names, nil
	}
	if lines := shell.SplitLines(strings.TrimSpace(string(out))); len(lines) > 0 {
		return nil, errors.New(lines[len(lines)-1])
	}
	return nil, err
}

// pendingIn reads the listings of Django, Rails, Alembic and Prisma.
func pendingIn(listing string) (migrations []string) {
	listed := false
	for line := range strings.Lines(listing) {
		line = strings.Join(strings.Fields(line), " ")
		_, revision, isRevision := strings.Cut(line, " -> ")
		switch {
		case strings.HasPrefix(line, "[ ] "), strings.HasPrefix(line, "down "):
			migrations = append(migrations, strings.TrimPrefix(strings.TrimPrefix(line, "[ ] "), "down "))
		case isRevision && !strings.Contains(revision, "(current)"):
			migrations = append(migrations, revision)
		case strings.Contains(line, "not yet been applied"):
			listed = true
		case listed && line != "":
			migrations = append(migrations, line)
		default:
			listed = false
		}
	}
	return migrations
}
