package pipeline

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// pending asks a project's migration tool. It is the only place where the guard runs a project's code.
func (r CommandRequest) pending(ctx context.Context, hazard world.Hazard) (migrations, notes []string) {
	limit := time.Minute
	if r.Imminent {
		limit = 2 * time.Second
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// env looks the program up in the PATH that the line has set.
	cmd := exec.CommandContext(ctx, "env", slices.Concat(hazard.Env, hazard.Status)...)
	cmd.Dir, cmd.WaitDelay = hazard.Dir, 100*time.Millisecond
	out, err := cmd.CombinedOutput()
	asked := quoted(strings.Join(hazard.Status, " "))
	switch migrations = pendingIn(string(out)); {
	case len(migrations) > 0:
		return migrations, []string{report.Count(len(migrations), "migration is", "migrations are") + " pending, by " + asked + "."}
	case ctx.Err() != nil:
		return nil, []string{asked + " did not answer in time."}
	case err != nil:
		last := append([]string{err.Error()}, shell.SplitLines(strings.TrimSpace(string(out)))...)
		return nil, []string{asked + " failed: " + strings.Trim(quoted(last[len(last)-1]), "`")}
	}
	return nil, []string{"Nothing is pending, by " + asked + "."}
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
