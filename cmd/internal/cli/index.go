package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

func indexCommand(p Process) *cobra.Command {
	var request pipeline.IndexRequest
	cmd := &cobra.Command{
		Use:     "index [DIR...]",
		Short:   "Index the repositories at or under these folders",
		Long:    "Reads only the files that changed since the last run. A second clone or a worktree of a repository is skipped.",
		Example: "  blastradius index ~/code\n  blastradius index ~/code --dry-run",
	}
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what would be indexed, and store none of it")
	cmd.Flags().BoolVar(&request.Force, "force", false, "read every file again")
	cmd.Flags().UintVar(&request.Limit, "limit", 0, "take at most `N` repositories")
	return reporting(p, cmd, func(ctx context.Context, env pipeline.Env, dirs []string) (report.Repositories, error) {
		request.Dirs = orHere(dirs)
		return pipeline.Index(ctx, env, request)
	})
}
