package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/remote/team"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

func teamCommand(p Process) *cobra.Command {
	var applyExclusions bool
	push := &cobra.Command{
		Use:   "push TARGET",
		Short: "Give the team each indexed repository's default branch",
		Long: "TARGET is a file or a postgres:// URL. Uncommitted edits, local paths and excluded names are never pushed,\n" +
			"and an older snapshot never replaces a newer one.",
		Example: "  blastradius team push team.db\n  blastradius team push postgres://writer@db.example/blastradius",
		Args:    cobra.ExactArgs(1),
	}
	push.Flags().BoolVar(&applyExclusions, "apply-exclusions", false, "push even where your exclusions remove names or paths that the team has")
	reporting(p, push, withTeam(true, func(ctx context.Context, env pipeline.Env, index pipeline.Team) (report.Repositories, error) {
		return pipeline.Push(ctx, env, pipeline.PushRequest{Team: index, ApplyExclusions: applyExclusions})
	}))
	return group(&cobra.Command{
		Use:     "team",
		Short:   "Share an index through a file or PostgreSQL",
		Example: "  blastradius team push team.db\n  blastradius team pull postgres://reader@db.example/blastradius",
	}, push, reporting(p, &cobra.Command{
		Use:     "pull TARGET",
		Short:   "Bring the team's repositories into your index",
		Long:    "Downloads only what has changed. A checkout that you have indexed is kept, and is a gap if the team's copy is newer.",
		Example: "  blastradius team pull team.db\n  blastradius team pull postgres://reader@db.example/blastradius",
		Args:    cobra.ExactArgs(1),
	}, withTeam(false, pipeline.Pull)))
}

func withTeam(create bool, run func(context.Context, pipeline.Env, pipeline.Team) (report.Repositories, error)) query[report.Repositories] {
	return func(ctx context.Context, env pipeline.Env, args []string) (report.Repositories, error) {
		index, err := team.Open(ctx, args[0], create)
		if err != nil {
			return report.Repositories{}, err
		}
		result, err := run(ctx, env, index)
		return result, errors.Join(err, index.Close())
	}
}

// indexFlag names a team's index to pull before answering.
type indexFlag struct{ target string }

func (f *indexFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.target, "index", "", "first pull the team's index from `TARGET`, a file or a postgres:// URL")
}

func (f *indexFlag) pull(ctx context.Context, env pipeline.Env) []report.Gap {
	if f.target == "" {
		return nil
	}
	index, err := team.Open(ctx, f.target, false)
	if err != nil {
		return []report.Gap{pipeline.TeamGap(err)}
	}
	defer index.Close()
	return pipeline.CatchUp(ctx, env, index)
}
