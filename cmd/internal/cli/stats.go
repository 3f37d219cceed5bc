package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/session"
)

func statsCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Sum up the index and the advisory store",
		Example: "  blastradius stats --format json",
		Args:    cobra.NoArgs,
	}
	return reporting(p, cmd, func(ctx context.Context, env session.Session, _ []string) (report.Stats, error) {
		return env.Index().Stats(ctx)
	})
}
