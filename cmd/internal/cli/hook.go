package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/hooks"
)

// hookCommand only gives help. Run answers events without it, which spares them the building of every command.
func hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "hook",
		Short:   "Answer one hook event of a coding agent, given as JSON on stdin",
		Long:    "`install` registers it. It always exits 0, and says nothing when it has nothing to say.",
		Example: "  blastradius hook --host codex < event.json",
		Run:     func(*cobra.Command, []string) {},
	}
	hostFlag(cmd)
	return cmd
}

// runHook reports whether it has dealt with the arguments. A mistake in them is no failure, which a host would take for a block.
func runHook(ctx context.Context, p Process, args []string) bool {
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	name := flags.String("host", hooks.Hosts()[0].Name, "")
	err := flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		return false
	}
	host, hostErr := hooks.HostNamed(*name)
	if err := errors.Join(err, hostErr); err != nil {
		fmt.Fprintln(p.Stderr, "blastradius:", err)
		return true
	}
	hooks.Run(ctx, host, hooks.Process{Stdin: p.Stdin, Stdout: p.Stdout, Getenv: p.Getenv, Now: p.Now(), Log: p.logger()})
	return true
}
