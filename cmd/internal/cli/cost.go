package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/agent"
	"github.com/blastradius/blastradius/pipeline/session"
)

func costCommand(p Process) *cobra.Command {
	var days uint16
	cmd := &cobra.Command{
		Use:     "cost",
		Short:   "Say how much text the hooks have added to agents' contexts",
		Example: "  blastradius cost --days 7",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().Uint16Var(&days, "days", 30, "look back `N` days")
	return reporting(p, cmd, func(_ context.Context, env session.Session, _ []string) (report.Cost, error) {
		return agent.Cost(env.Home.Ledger(), env.Now, int(days))
	})
}
