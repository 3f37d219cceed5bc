package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/session"
)

func alertsCommand(p Process) *cobra.Command {
	request := pipeline.AlertRequest{Floor: report.Low}
	var offline bool
	cmd := &cobra.Command{
		Use:     "alerts",
		Short:   "List the open vulnerabilities in the index, each once",
		Long:    "Uses the advisories that the last `check` or `advisories sync` stored, and sends no name.",
		Example: "  blastradius alerts\n  blastradius alerts --severity high\n  blastradius alerts --id CVE-2025-30066",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().Var(severityFlag{&request.Floor}, "severity", "lowest severity to list; unscored advisories are always listed")
	cmd.Flags().StringVar(&request.ID, "id", "", "only this advisory, by any `ID` such as GHSA-… or CVE-…, with every place and path")
	cmd.Flags().BoolVar(&offline, "offline", false, "with --id, do not ask OSV for its record")
	registerFilter(cmd, &request.Filter)
	return reporting(p, cmd, func(ctx context.Context, env session.Session, _ []string) (report.Alerts, error) {
		if offline {
			env.OSV = nil
		}
		return env.Checker().Alerts(ctx, request)
	})
}
