package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

func indexCommand(p Process) *cobra.Command {
	var request pipeline.IndexRequest
	var withAgent bool
	cmd := &cobra.Command{
		Use:     "index [DIR...]",
		Short:   "Index the repositories at or under these folders",
		Long:    "Reads only the files that changed since the last run. A second clone or a worktree of a repository is skipped.",
		Example: "  blastradius index ~/code\n  blastradius index ~/code --dry-run",
	}
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what would be indexed, and store none of it")
	cmd.Flags().BoolVar(&request.Force, "force", false, "read every file again")
	cmd.Flags().UintVar(&request.Limit, "limit", 0, "take at most `N` repositories")
	cmd.Flags().BoolVar(&withAgent, "agent", false, "have Claude Code read, in a read-only run for each repository, what the parsers could not resolve")
	cmd.MarkFlagsMutuallyExclusive("agent", "dry-run")
	return reporting(p, cmd, func(ctx context.Context, env pipeline.Env, dirs []string) (report.Repositories, error) {
		if request.Dirs = orHere(dirs); withAgent {
			return indexWithAgent(ctx, p, env, request)
		}
		return pipeline.Index(ctx, env, request)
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
	held := slices.DeleteFunc(slices.Clone(parsed.Repositories), func(repo report.Repository) bool { return repo.IndexedAt.IsZero() })
	failures, err := pipeline.Capture(ctx, env, held, claude.Read)
	if err != nil {
		return parsed, err
	}
	request.Force = false
	recorded, err := pipeline.Index(ctx, env, request)
	return report.Repositories{Repositories: withRecorded(parsed.Repositories, recorded.Repositories), Gaps: append(failures, recorded.Gaps...)}, err
}

// withRecorded keeps what the parsers did with each repository, and adds what the agent did.
func withRecorded(parsed, recorded []report.Repository) []report.Repository {
	references := map[string]int{}
	for _, repo := range recorded {
		references[repo.Folder] = repo.References
	}
	for i, repo := range parsed {
		if added := references[repo.Folder] - repo.References; added > 0 {
			parsed[i].References += added
			parsed[i].Status += ", " + report.Count(added, "reference", "references") + " recorded by the agent"
		}
	}
	return parsed
}
