package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/guard"
)

func previewCommand(p Process) *cobra.Command {
	var request guard.Request
	cmd := &cobra.Command{
		Use:     "preview [--cwd DIR] -- 'COMMAND'",
		Short:   "Say what a shell command would destroy, without running it",
		Long:    "Exits 0 when the guard would pass the command, and 1 when it would hold it.",
		Example: "  blastradius preview -- 'git reset --hard && git clean -fd'\n  blastradius preview --status -- 'python manage.py migrate'",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give the command as one quoted argument, as in `blastradius preview -- 'rm -rf build'`")
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&request.Dir, "cwd", ".", "judge the command as run in `DIR`")
	cmd.Flags().BoolVar(&request.Status, "status", false, "list pending migrations, which runs the project's code")
	cmd.Flags().StringVar(&request.Session, "session", "", "judge as the hook would in the agent's session `ID`")
	cmd.Flags().StringVar(&request.Approve, "approve", "", "save for undo, and let the session's tool call `ID` run this command once")
	return printing(p, cmd, func(ctx context.Context, args []string, _ *progressBar) (report.Preview, error) {
		if request.Approve != "" && request.Session == "" {
			return report.Preview{}, errors.New("--approve needs the --session that the tool call belongs to")
		}
		request.Line = args[0]
		return p.preview(ctx, request)
	})
}

// preview completes a request from the process, for the command and the MCP tool alike.
func (p Process) preview(ctx context.Context, request guard.Request) (report.Preview, error) {
	g, err := p.guard()
	if err != nil {
		return report.Preview{}, err
	}
	if request.Dir, err = guard.WorkingFolder(request.Dir); err != nil {
		return report.Preview{}, err
	}
	return g.Preview(ctx, request)
}
