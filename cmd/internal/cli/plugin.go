package cli

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"
)

// pluginCommand is what the Claude Code plugin calls. It stands back where `install` has done the same wiring,
// since the client would run both.
func pluginCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{Use: "plugin", Short: "Entry points of the Claude Code plugin", Hidden: true}
	cmd.AddCommand(&cobra.Command{
		Use: "mcp", Short: "As `mcp`, but with no tools if Claude Code's settings start that too", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server := p.mcpServer()
			if m, err := p.machine(); err == nil && m.ServerInstalled() {
				return server.ServeNothing(cmd.Context(), p.Stdin, p.Stdout)
			}
			return server.Serve(cmd.Context(), p.Stdin, p.Stdout)
		},
	}, &cobra.Command{
		Use: "wait", Short: "Do nothing for a moment, while the pane waits for its user", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { time.Sleep(5 * time.Second) },
	})
	return cmd
}

// runPluginHook is `hook`, unless Claude Code's settings call that too. As with `hook`, Run calls it before building any command.
func runPluginHook(ctx context.Context, p Process) {
	if m, err := p.machine(); err == nil && m.HooksInstalled() {
		_, _ = io.Copy(io.Discard, p.Stdin) // The client takes an event that was not read for a failure.
		return
	}
	runHook(ctx, p, nil)
}
