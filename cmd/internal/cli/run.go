// Package cli turns arguments into a pipeline call, and its result into output and an exit status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
)

// Version is the program's one version number.
const Version = "0.1.0"

// Process is what the operating system hands the program.
type Process struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Now            func() time.Time
}

// exitStatus ends a command that has already said all there is to say.
type exitStatus int

const (
	exitFailed     exitStatus = 1
	exitIncomplete exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Run runs one command line and returns its exit status.
func Run(ctx context.Context, args []string, process Process) int {
	if len(args) > 0 && args[0] == "hook" && runHook(ctx, process, args[1:]) {
		return 0
	}
	if slices.Equal(args, []string{"plugin", "hook"}) {
		runPluginHook(ctx, process)
		return 0
	}
	root := rootCommand(process)
	root.SetArgs(withoutStraySecrets(args))
	err := root.ExecuteContext(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	for line := range strings.Lines(redact(err.Error(), args...)) {
		fmt.Fprintln(process.Stderr, strings.TrimSpace("blastradius: "+report.Plain(line)))
	}
	return int(exitIncomplete)
}

func rootCommand(p Process) *cobra.Command {
	root := &cobra.Command{
		Use:     "blastradius",
		Short:   "Says what a change will break, before it happens",
		Example: "  blastradius demo\n  blastradius check .\n  blastradius index ~/code && blastradius check",
		Version: Version, SilenceErrors: true, SilenceUsage: true,
	}
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w: see `%s --help`", err, cmd.CommandPath())
	})
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	section("Dependencies", demoCommand(p), listCommand(p), checkCommand(p), consumersCommand(p), hygieneCommand(p), alertsCommand(p),
		fixCommand(p), sbomCommand(p), advisoriesCommand(p))
	section("The index", indexCommand(p), resolveCommand(p), forgetCommand(p), reposCommand(p), statsCommand(p), teamCommand(p))
	section("Diffs", impactCommand(p), journeyGroup(p))
	section("Shell commands", guardCommands(p)...)
	section("Agents and set-up", append(setupCommands(p), hookCommand(), mcpCommand(p), costCommand(p))...)
	return root
}

// statusOf is the same whatever the format.
func statusOf(doc report.Document) error {
	if report.Decisive(doc.Unexamined()) {
		return exitIncomplete
	}
	if plan, isFix := doc.(report.Fix); isFix && plan.LeavesAny() {
		return exitFailed
	}
	if result, _ := report.Of(doc); result.Verdict == report.Fail {
		return exitFailed
	}
	return nil
}
