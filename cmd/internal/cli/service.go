package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/cmd/internal/setup"
)

func serviceCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "service",
		Short:   "Run `watch` as a systemd user unit or a launchd agent",
		Example: "  blastradius service install && blastradius service start",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		serviceAction(p, "install", "Define the service, to start at each login", setup.Service.Install),
		serviceAction(p, "start", "Start it now", setup.Service.Start),
		serviceAction(p, "stop", "Stop it until the next login", setup.Service.Stop),
		serviceAction(p, "uninstall", "Stop it, and remove its definition", setup.Service.Uninstall),
	)
	return cmd
}

func serviceAction(p Process, verb, help string, act func(setup.Service, context.Context) error) *cobra.Command {
	cmd := &cobra.Command{Use: verb, Short: help, Example: "  blastradius service " + verb, Args: cobra.NoArgs}
	return onMachine(p, cmd, func(cmd *cobra.Command, m setup.Machine, _ []string) error {
		service, err := m.Service()
		if err != nil {
			return err
		}
		return act(service, cmd.Context())
	})
}
