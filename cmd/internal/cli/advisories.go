package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/session"
)

func advisoriesCommand(p Process) *cobra.Command {
	return group(&cobra.Command{
		Use:     "advisories",
		Short:   "Fill the local advisory store, so that --offline works",
		Example: "  blastradius advisories sync",
	}, syncCommand(p), importCommand(p))
}

func syncCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sync [ECOSYSTEM...]",
		Short:   "Download OSV's bulk data, or what has changed in it",
		Long:    "Sends no package name. Without arguments it takes every ecosystem that is read, CISA's KEV list, EPSS and endoflife.date's data.",
		Example: "  blastradius advisories sync\n  blastradius advisories sync npm 'GitHub Actions'",
	}
	return reporting(p, cmd, func(ctx context.Context, env session.Session, ecosystems []string) (report.Advisories, error) {
		defer collectOften()()
		types, err := ecosystem.ParseCovered(ecosystems)
		if len(ecosystems) == 0 {
			types, err = env.Advisories().UsualTypes(ctx)
		}
		if err != nil {
			return report.Advisories{}, err
		}
		client := osvClient(env.Config.OSV)
		env.OSV = client
		result, err := env.Advisories().Sync(ctx, types)
		if len(ecosystems) == 0 {
			env.Advisories().SyncFeeds(ctx, client.Get, &result)
		}
		return result, err
	})
}

func importCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import DIR",
		Short: "Load advisories from a folder laid out like OSV's bulk download",
		Long: "DIR holds a folder for each ecosystem, with all.zip or the records as JSON files.\n" +
			"Only all.zip stands for the whole ecosystem: JSON files add records, and cover no name.\n" +
			"CISA's KEV list, EPSS and endoflife.date's api/v1/products/full are read too, under the names that their publishers give them.",
		Example: "  blastradius advisories import /mnt/osv",
		Args:    cobra.ExactArgs(1),
	}
	return reporting(p, cmd, func(ctx context.Context, env session.Session, args []string) (report.Advisories, error) {
		defer collectOften()()
		folder, only := args[0], ""
		if info, err := os.Stat(folder); err == nil && !info.IsDir() {
			folder, only = filepath.Dir(folder), filepath.Base(folder)
		}
		loaded, err := env.Advisories().Import(ctx, os.DirFS(folder), only)
		if err != nil {
			return loaded, fmt.Errorf("importing %s: %w", args[0], err)
		}
		return loaded, nil
	})
}

// collectOften keeps a bulk load small: the list of a large archive's files stays in memory, and the collector would let the heap reach twice that.
func collectOften() (restore func()) {
	const limit = 120 << 20
	before := debug.SetMemoryLimit(limit)
	return func() { debug.SetMemoryLimit(before) }
}
