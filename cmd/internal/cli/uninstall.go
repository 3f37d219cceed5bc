package cli

import (
	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/cmd/internal/setup"
)

func uninstallCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Take the hooks and the MCP server out of a coding agent's settings",
		Long:    "Keeps whatever else has changed in those files since `install`, and keeps the index.",
		Example: "  blastradius uninstall\n  blastradius uninstall --host codex",
		Args:    cobra.NoArgs,
	}
	host := hostFlag(cmd)
	return onMachine(p, cmd, func(_ *cobra.Command, m setup.Machine, _ []string) error { return m.Uninstall(*host) })
}
