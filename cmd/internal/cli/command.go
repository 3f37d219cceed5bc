package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/session"
	"github.com/blastradius/blastradius/reporters"
)

// action is the part of a command that is its own: it calls a pipeline.
type action[D report.Document] func(ctx context.Context, env session.Session, args []string) (D, error)

// job makes a command's document.
type job[D report.Document] func(ctx context.Context, args []string, bar *progressBar) (D, error)

// reporting makes a command run its action against the index, and print the result.
func reporting[D report.Document](p Process, cmd *cobra.Command, run action[D]) *cobra.Command {
	return printing(p, cmd, withIndex(p, run))
}

func withIndex[D report.Document](p Process, run action[D]) job[D] {
	return func(ctx context.Context, args []string, bar *progressBar) (doc D, err error) {
		env, err := p.openEnv(ctx)
		if err != nil {
			return doc, err
		}
		env.Progress = bar.update
		doc, err = run(ctx, env, args)
		return doc, p.explain(errors.Join(err, env.Store.Close()))
	}
}

// printing gives a command the output flags, a progress bar and the exit status of its document.
func printing[D report.Document](p Process, cmd *cobra.Command, run job[D]) *cobra.Command {
	var flags outputFlags
	flags.register(cmd, *new(D))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		outputs, err := flags.outputs(*new(D), p.Now)
		if err != nil {
			return err
		}
		bar := newProgressBar(p)
		doc, err := run(cmd.Context(), args, bar)
		bar.clear()
		if err != nil {
			return err
		}
		for _, out := range outputs {
			err = errors.Join(err, out.write(p, doc))
		}
		if !slices.ContainsFunc(outputs, func(out output) bool { return !out.OmitsGaps }) {
			for _, gap := range reporters.DecisiveGaps(doc) {
				fmt.Fprintln(p.Stderr, "blastradius: not examined:", report.Plain(gap))
			}
		}
		return cmp.Or(err, statusOf(doc))
	}
	return cmd
}

// group makes a command that only holds others. A word that names none of them is an error.
func group(cmd *cobra.Command, members ...*cobra.Command) *cobra.Command {
	cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(members...)
	return cmd
}
