package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/query"
	"github.com/blastradius/blastradius/pipeline/session"
)

func listCommand(p Process) *cobra.Command {
	var all, indexed bool
	cmd := &cobra.Command{
		Use:     "list [PATH...]",
		Short:   "List the references in these folders, without using the index",
		Example: "  blastradius list .\n  blastradius list . --all --format json\n  blastradius list --indexed",
	}
	cmd.Flags().BoolVar(&all, "all", false, "add the packages that only a lockfile names")
	cmd.Flags().BoolVar(&indexed, "indexed", false, "list what the index holds instead")
	listIndex := withIndex(p, func(ctx context.Context, env session.Session, paths []string) (report.References, error) {
		if len(paths) > 0 {
			return report.References{}, errors.New("--indexed lists the whole index, and takes no path")
		}
		return query.ListIndex(ctx, env.Index(), all)
	})
	return printing(p, cmd, func(ctx context.Context, paths []string, bar *progressBar) (report.References, error) {
		if indexed {
			return listIndex(ctx, paths, bar)
		}
		env, err := p.env()
		if err != nil {
			return report.References{}, err
		}
		env.Progress = bar.update
		return query.List(ctx, env.Loader(), env.Index().Work, orHere(paths), all)
	})
}

func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}
