package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/pipeline/journeys"
)

func journeyGroup(p Process) *cobra.Command {
	return group(&cobra.Command{
		Use:   "journey",
		Short: "Test pages in a real browser, in plain English",
		Long: "Reads .blastradius/, or an existing .blastproof/.\n" +
			"Exits 0 on a pass, 1 when the gate fails or the run is cut short, and 2 for bad usage, bad config or a failed login.",
		Example: "  blastradius journey init\n  blastradius journey run",
	},
		journeyInitCommand(p),
		journeyCommand(p, journeys.Request{Run: true}, &cobra.Command{
			Use: "run", Short: "Run the tests and score them",
			Example: "  blastradius journey run\n  blastradius journey run --impacted --base origin/main --min-score 80 --junit --html",
		}),
		journeyCommand(p, journeys.Request{Plan: true}, &cobra.Command{
			Use: "plan", Short: "Draft tests for the affected routes that have none",
			Example: "  blastradius journey plan --base origin/main\n  blastradius journey plan --route /cart --write",
		}),
		journeyCommand(p, journeys.Request{Run: true, Plan: true, Impacted: true}, &cobra.Command{
			Use: "test", Short: "Run the tests that a diff reaches, and draft those that it lacks",
			Example: "  blastradius journey test --base origin/main --fail-on-unmapped",
		}),
	)
}

func journeyInitCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{
		Use: "init", Short: "Create a config and a sample test, keeping what is there", Args: cobra.NoArgs,
		Example: "  blastradius journey init --url http://localhost:5173",
	}
	url := cmd.Flags().String("url", "http://localhost:3000", "the `URL` at which the app runs")
	cmd.RunE = func(*cobra.Command, []string) error {
		created, err := journeys.Init(".", *url)
		for _, file := range created {
			fmt.Fprintln(p.Stdout, "created", file)
		}
		if err == nil && len(created) == 0 {
			fmt.Fprintln(p.Stdout, "The config and tests are already there.")
		} else if err == nil {
			fmt.Fprintln(p.Stdout, "Start the app, then run `blastradius journey run`.")
		}
		return err
	}
	return cmd
}
