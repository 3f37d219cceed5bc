package cli

import (
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/cmd/internal/setup"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/session"
)

func doctorCommand(p Process) *cobra.Command {
	return onMachine(p, &cobra.Command{
		Use:     "doctor",
		Short:   "Try the hooks and the MCP server, and name the fix for each failure",
		Long:    "Runs them as each installed agent would, on sample repositories in a temporary folder. Exits 1 if a check fails.",
		Example: "  blastradius doctor",
		Args:    cobra.NoArgs,
	}, func(cmd *cobra.Command, m setup.Machine, _ []string) (status error) {
		table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
		for _, check := range append(p.checkState(cmd.Context()), m.CheckHosts(cmd.Context())...) {
			fmt.Fprintf(table, "%s\t%s\t%s\n", check.Health, check.Subject, report.Plain(check.Found))
			if check.Fix != "" {
				fmt.Fprintf(table, "\t\tFix: %s\n", report.Plain(check.Fix))
			}
			if check.Health == setup.Broken {
				status = exitFailed
			}
		}
		if err := table.Flush(); err != nil {
			return err
		}
		return status
	})
}

// checkState looks at the settings, the index and the advisory store.
func (p Process) checkState(ctx context.Context) []setup.Check {
	env, err := p.env()
	if err != nil {
		return []setup.Check{{
			Health: setup.Broken, Subject: "Settings", Found: err.Error(),
			Fix: "correct the file. Until then hooks use the defaults and record nothing, and other commands refuse to run",
		}}
	}
	settings := setup.Check{Health: setup.Good, Subject: "Settings", Found: env.Home.Config()}
	if !env.Config.Inject.Enabled {
		settings.Found += " (inject.enabled is false, so the hooks add nothing to agents' contexts)"
	}
	stats, err := withIndex(p, func(ctx context.Context, env session.Session, _ []string) (report.Stats, error) {
		return env.Index().Stats(ctx)
	})(ctx, nil, newProgressBar(p))
	if err != nil {
		return []setup.Check{settings, {Health: setup.Broken, Subject: "Index", Found: err.Error()}}
	}
	return append([]setup.Check{settings}, setup.CheckState(stats, env.Now)...)
}
