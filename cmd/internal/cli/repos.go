package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

func reposCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "repos",
		Short:   "List the indexed repositories",
		Example: "  blastradius repos",
		Args:    cobra.NoArgs,
	}
	return reporting(p, cmd, func(ctx context.Context, env pipeline.Env, _ []string) (report.Repositories, error) {
		return pipeline.Repositories(ctx, env)
	})
}

func resolveCommand(p Process) *cobra.Command {
	return reporting(p, &cobra.Command{
		Use:     "resolve [REPOSITORY...]",
		Short:   "Read the changed lockfiles and manifests of indexed repositories again",
		Example: "  blastradius resolve\n  blastradius resolve acme/web",
	}, pipeline.Resolve)
}

func forgetCommand(p Process) *cobra.Command {
	return reporting(p, &cobra.Command{
		Use:     "forget REPOSITORY...",
		Short:   "Drop repositories from the index, by name or folder",
		Example: "  blastradius forget acme/web",
		Args:    cobra.MinimumNArgs(1),
	}, pipeline.Forget)
}
