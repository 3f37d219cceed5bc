package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

func indexCommand(p Process) *cobra.Command {
	var request pipeline.IndexRequest
	var withAgent bool
	var remotes remoteFlags
	cmd := &cobra.Command{
		Use:   "index [DIR | GIT_URL]...",
		Short: "Index the repositories at or under these folders, at these URLs, or of an organisation",
		Long: "Reads only the files that changed since the last run. A second clone or a worktree of a repository is skipped.\n" +
			"A remote needs no checkout: only its manifests are fetched, and only when its default branch has moved.",
		Example: "  blastradius index ~/code\n  blastradius index --github acme --dry-run\n  blastradius index git@git.example:acme/web.git",
	}
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what would be indexed, and store none of it")
	cmd.Flags().BoolVar(&request.Force, "force", false, "read every file again")
	cmd.Flags().UintVar(&request.Limit, "limit", 0, "take at most `N` repositories")
	cmd.Flags().BoolVar(&withAgent, "agent", false, "have Claude Code read, in a read-only run for each repository, what the parsers could not resolve")
	remotes.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("agent", "dry-run")
	return reporting(p, cmd, func(ctx context.Context, env pipeline.Env, args []string) (result report.Repositories, err error) {
		if request.Dirs, request.Remotes, err = remotes.split(args, p.Getenv); err != nil {
			return result, err
		}
		if request.Git != nil {
			// An interrupt must leave time to remove the temporary clones.
			var stop context.CancelFunc
			ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
			defer stop()
		}
		if withAgent {
			return indexWithAgent(ctx, p, env, request)
		}
		if result, err = pipeline.Index(ctx, env, request); ctx.Err() != nil {
			err = errors.New("interrupted: what was read is kept, and the same command goes on from there")
		}
		return result, err
	})
}

func indexWithAgent(ctx context.Context, p Process, env pipeline.Env, request pipeline.IndexRequest) (report.Repositories, error) {
	m, err := p.machine()
	if err != nil {
		return report.Repositories{}, err
	}
	claude, err := m.HeadlessClaude()
	if err != nil {
		return report.Repositories{}, err
	}
	parsed, err := pipeline.Index(ctx, env, request)
	if err != nil {
		return parsed, err
	}
	held := slices.DeleteFunc(slices.Clone(parsed.Repositories), func(repo report.Repository) bool { return repo.IndexedAt.IsZero() || repo.Folder == "" })
	failures, err := pipeline.Capture(ctx, env, held, claude.Read)
	if err != nil {
		return parsed, err
	}
	request.Force, request.Remotes = false, pipeline.Remotes{}
	recorded, err := pipeline.Index(ctx, env, request)
	return report.Repositories{Repositories: withRecorded(parsed.Repositories, recorded.Repositories), Gaps: append(failures, recorded.Gaps...)}, err
}

// withRecorded keeps what the parsers did with each repository, and adds what the agent did.
func withRecorded(parsed, recorded []report.Repository) []report.Repository {
	references := map[string]int{}
	for _, repo := range recorded {
		references[repo.Identity] = repo.References
	}
	for i, repo := range parsed {
		if added := references[repo.Identity] - repo.References; added > 0 {
			parsed[i].References += added
			parsed[i].Status += ", " + report.Count(added, "reference", "references") + " recorded by the agent"
		}
	}
	return parsed
}
