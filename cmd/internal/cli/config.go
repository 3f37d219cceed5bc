package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/cmd/internal/setup"
	"github.com/blastradius/blastradius/internal/config"
)

func configCommand(p Process) *cobra.Command {
	var initialise bool
	cmd := &cobra.Command{
		Use:     "config",
		Short:   "Show the settings that are active, with no secret",
		Example: "  blastradius config\n  blastradius config --init",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if initialise {
				return initConfig(p)
			}
			return showConfig(p)
		},
	}
	cmd.Flags().BoolVar(&initialise, "init", false, "write a config.json with every setting at its default")
	return cmd
}

func initConfig(p Process) error {
	home, err := config.FindHome(p.Getenv)
	if err != nil {
		return err
	}
	if err := setup.InitConfig(home); err != nil {
		return err
	}
	_, err = fmt.Fprintln(p.Stdout, "Wrote", home.Config())
	return err
}

func showConfig(p Process) error {
	env, err := p.env()
	if err != nil {
		return err
	}
	active, err := setup.ActiveConfig(env.Config)
	if err != nil {
		return err
	}
	fmt.Fprintln(p.Stderr, "The defaults, under whatever is set in", env.Home.Config())
	_, err = fmt.Fprint(p.Stdout, active)
	return err
}
