package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/pipeline/session"
)

func reposCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "repos",
		Short:   "List the indexed repositories",
		Example: "  blastradius repos",
		Args:    cobra.NoArgs,
	}
	return reporting(p, cmd, func(ctx context.Context, env session.Session, _ []string) (report.Repositories, error) {
		return env.Index().Repositories(ctx)
	})
}

func resolveCommand(p Process) *cobra.Command {
	return reporting(p, &cobra.Command{
		Use:     "resolve [REPOSITORY...]",
		Short:   "Read the changed lockfiles and manifests of indexed repositories again",
		Example: "  blastradius resolve\n  blastradius resolve acme/web",
	}, onIndex(index.Index.Reread))
}

func forgetCommand(p Process) *cobra.Command {
	return reporting(p, &cobra.Command{
		Use:     "forget REPOSITORY...",
		Short:   "Drop repositories from the index, by name or folder",
		Example: "  blastradius forget acme/web",
		Args:    cobra.MinimumNArgs(1),
	}, onIndex(index.Index.Forget))
}

// onIndex makes the action of a command whose arguments name repositories.
func onIndex(run func(index.Index, context.Context, []string) (report.Repositories, error)) action[report.Repositories] {
	return func(ctx context.Context, env session.Session, names []string) (report.Repositories, error) {
		return run(env.Index(), ctx, names)
	}
}
