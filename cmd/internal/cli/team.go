package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/remote/team"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/pipeline/session"
)

func teamCommand(p Process) *cobra.Command {
	var applyExclusions bool
	push := &cobra.Command{
		Use:   "push TARGET",
		Short: "Share each indexed repository's default branch with the team",
		Long: "TARGET is a file or a postgres:// URL. Uncommitted edits, local paths and excluded names are never pushed,\n" +
			"and an older snapshot never replaces a newer one.",
		Example: "  blastradius team push team.db\n  blastradius team push postgres://writer@db.example/blastradius",
		Args:    cobra.ExactArgs(1),
	}
	push.Flags().BoolVar(&applyExclusions, "apply-exclusions", false, "push even where your exclusions remove names or paths that the team has")
	reporting(p, push, withTeam(true, func(own index.Index, ctx context.Context, shared index.Team) (report.Repositories, error) {
		return own.Push(ctx, index.PushRequest{Team: shared, ApplyExclusions: applyExclusions})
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
	}, withTeam(false, index.Index.Pull)))
}

func withTeam(create bool, run func(index.Index, context.Context, index.Team) (report.Repositories, error)) action[report.Repositories] {
	return func(ctx context.Context, env session.Session, args []string) (report.Repositories, error) {
		shared, err := team.Open(ctx, args[0], create)
		if err != nil {
			return report.Repositories{}, err
		}
		result, err := run(env.Index(), ctx, shared)
		return result, errors.Join(err, shared.Close())
	}
}

// indexFlag names a team's index to pull before answering.
type indexFlag struct{ target string }

func (f *indexFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.target, "index", "", "first pull the team's index from `TARGET`, a file or a postgres:// URL")
}

func (f *indexFlag) pull(ctx context.Context, env session.Session) []report.Gap {
	if f.target == "" {
		return nil
	}
	shared, err := team.Open(ctx, f.target, false)
	if err != nil {
		return []report.Gap{index.TeamGap(err)}
	}
	defer shared.Close()
	return env.Index().CatchUp(ctx, shared)
}
