package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/cmd/internal/mcp"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/guard"
)

func mcpCommand(p Process) *cobra.Command {
	return &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the index to a coding agent, over MCP on stdio",
		Example: "  claude mcp add --scope user blastradius -- blastradius mcp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.mcpServer().Serve(cmd.Context(), p.Stdin, p.Stdout)
		},
	}
}

func (p Process) mcpServer() mcp.Server {
	preview := func(ctx context.Context, line, dir string) (report.Preview, error) {
		return p.preview(ctx, guard.Request{Line: line, Dir: dir})
	}
	return mcp.Server{Version: Version, Open: p.openEnv, Fixer: p.fixer, Preview: preview}
}
