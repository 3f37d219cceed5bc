package cli

import (
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/cmd/internal/setup"
	"github.com/blastradius/blastradius/hooks"
)

func setupCommands(p Process) []*cobra.Command {
	return []*cobra.Command{
		installCommand(p), uninstallCommand(p), linkCommand(p), doctorCommand(p), configCommand(p),
		watchCommand(p), serviceCommand(p), pluginCommand(p),
	}
}

func (p Process) machine() (setup.Machine, error) {
	executable, err := os.Executable()
	if err != nil {
		return setup.Machine{}, err
	}
	return setup.NewMachine(p.Getenv, executable, runtime.GOOS, p.Stdout)
}

// onMachine makes a command work on the user's own account.
func onMachine(p Process, cmd *cobra.Command, run func(cmd *cobra.Command, m setup.Machine, args []string) error) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, err := p.machine()
		if err != nil {
			return err
		}
		return run(cmd, m, args)
	}
	return cmd
}

func hostFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("host", hooks.Hosts()[0].Name, "the agent's client: claude, codex, gemini, copilot or cursor")
}
