package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
)

func undoCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "undo [ID|last]",
		Short:   "List what was saved before destructive commands, or bring one save back",
		Long:    "Newer work is never overwritten: where it has taken a name, the saved version is put beside it.",
		Example: "  blastradius undo\n  blastradius undo last",
		Args:    cobra.MaximumNArgs(1),
	}
	return printing(p, cmd, func(ctx context.Context, args []string, _ *progressBar) (report.Saves, error) {
		g, err := p.guard()
		if err != nil {
			return report.Saves{}, err
		}
		return g.Undo(ctx, strings.Join(args, ""))
	})
}
