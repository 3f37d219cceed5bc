package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/blastradius/blastradius/cmd/internal/setup"
)

func installCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "install",
		Short:   "Register the hooks and the MCP server with a coding agent",
		Long:    "Backs up the agent's settings, and changes only our own entries in them. Running it again is safe.",
		Example: "  blastradius install\n  blastradius install --host codex",
		Args:    cobra.NoArgs,
	}
	host := hostFlag(cmd)
	return onMachine(p, cmd, func(cmd *cobra.Command, m setup.Machine, _ []string) error {
		if err := m.Install(*host); err != nil {
			return err
		}
		offerSync(cmd.Context(), p)
		fmt.Fprintln(p.Stdout, "\nNext, index the folder that holds your repositories:\n  blastradius index ~/code")
		return nil
	})
}

// offerSync downloads nothing unasked. A failure there leaves the installation as good as it was.
func offerSync(ctx context.Context, p Process) {
	if slices.ContainsFunc(p.checkState(ctx), func(c setup.Check) bool { return c.Subject == setup.Advisories && c.Health == setup.Good }) {
		return
	}
	fmt.Fprintln(p.Stdout, "\nHooks use no network, so they know of malware only from a copy of OSV's data.")
	if in, ok := p.Stdin.(*os.File); ok && term.IsTerminal(int(in.Fd())) && terminalWidth(p.Stdout) > 0 {
		fmt.Fprint(p.Stdout, "Download it now? That sends no package name. [y/N] ")
		reply, _ := bufio.NewReader(in).ReadString('\n') // No reply is a no.
		if slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(reply))) && Run(ctx, []string{"advisories", "sync"}, p) == 0 {
			return
		}
	}
	fmt.Fprintln(p.Stdout, "To get it:\n  blastradius advisories sync")
}
