package cli

import (
	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/cmd/internal/mcp"
)

func mcpCommand(p Process) *cobra.Command {
	return &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the index to a coding agent, over MCP on stdio",
		Example: "  claude mcp add --scope user blastradius -- blastradius mcp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return mcp.Server{Version: Version, Open: p.openEnv}.Serve(cmd.Context(), p.Stdin, p.Stdout)
		},
	}
}
