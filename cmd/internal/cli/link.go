package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/cmd/internal/setup"
)

func linkCommand(p Process) *cobra.Command {
	return onMachine(p, &cobra.Command{
		Use:     "link [DIR]",
		Short:   "Put this program on PATH",
		Long:    "Makes a symbolic link in DIR: by default ~/.local/bin, or ~/bin if only that is on PATH.",
		Example: "  blastradius link\n  go run ./cmd/blastradius link",
		Args:    cobra.MaximumNArgs(1),
	}, func(_ *cobra.Command, m setup.Machine, args []string) error { return m.Link(cmp.Or(args...)) })
}
