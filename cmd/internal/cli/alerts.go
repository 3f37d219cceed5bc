package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

func alertsCommand(p Process) *cobra.Command {
	floor := report.Low
	cmd := &cobra.Command{
		Use:     "alerts",
		Short:   "List the open vulnerabilities in the index, each once",
		Long:    "Uses the advisories that the last `check` or `advisories sync` stored, and sends nothing.",
		Example: "  blastradius alerts\n  blastradius alerts --severity high",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().Var(severityFlag{&floor}, "severity", "lowest severity to list; unscored advisories are always listed")
	return reporting(p, cmd, func(ctx context.Context, env pipeline.Env, _ []string) (report.Alerts, error) {
		return pipeline.Alerts(ctx, env, floor)
	})
}
