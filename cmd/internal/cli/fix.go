package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/remote/forge"
	"github.com/blastradius/blastradius/internal/remote/packages"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/fix"
	"github.com/blastradius/blastradius/pipeline/session"
	"github.com/blastradius/blastradius/reporters"
)

func fixCommand(p Process) *cobra.Command {
	var request fix.Request
	var all, offline bool
	var download downloadFlag
	cmd := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Clear advisories with the smallest change",
		Long: "Prints the steps, each confirmed by a second check, and changes nothing without --write or --branch.\n" +
			"Your own package managers write the lockfiles, in a temporary copy, and ask their registries.\n" +
			"With no path it fixes this folder, or with --all, --branch, --repo or --owner the indexed checkouts.\n" +
			"Exits 0 when no finding is left, 1 when some are, and 2 when the answer is incomplete.",
		Example: "  blastradius fix\n  blastradius fix --write --severity high\n  blastradius fix --id CVE-2023-45288 --branch fix/http2",
	}
	cmd.Flags().BoolVar(&request.Write, "write", false, "apply the steps to the work tree")
	cmd.Flags().StringVar(&request.Branch, "branch", "", "commit the steps to a new branch called `NAME`, and leave the work tree alone")
	cmd.Flags().StringVar(&request.ID, "id", "", "only this advisory, by any `ID` such as GHSA-… or CVE-…")
	cmd.Flags().Func("severity", "fix all findings from this `SEVERITY` up, however many packages move", severityFlag{&request.Floor}.Set)
	cmd.Flags().BoolVar(&request.Major, "major", false, "allow new majors, and show the lines that they break")
	cmd.Flags().BoolVar(&request.Pin, "pin", false, "pin actions to their tags' commits, and images to their digests")
	cmd.Flags().BoolVar(&all, "all", false, "fix every indexed checkout")
	cmd.Flags().BoolVar(&offline, "offline", false, "use only the local advisory store; package managers still ask their registries")
	cmd.Flags().BoolVar(&download.given, "download", false, "fetch missing POMs, the package lists of images, and the source of new majors")
	registerFilter(cmd, &request.Filter)
	cmd.MarkFlagsMutuallyExclusive("write", "branch")
	return reporting(p, cmd, func(ctx context.Context, env session.Session, paths []string) (report.Fix, error) {
		if all && len(paths) > 0 {
			return report.Fix{}, errors.New("--all fixes the indexed checkouts, and takes no path")
		}
		request.Paths = paths
		if !all && request.Branch == "" && len(request.Filter.Repositories)+len(request.Filter.Owners) == 0 {
			request.Paths = orHere(paths)
		}
		if offline {
			env.OSV = nil
		}
		env, err := download.apply(ctx, env, len(request.Paths) == 0)
		if err != nil {
			return report.Fix{}, err
		}
		// A signal ends the planning, and lets a write that has begun finish.
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		fixer := p.fixer(env)
		fixer.Packages = download.packages(env)
		return fixer.Fix(ctx, request)
	})
}

func (p Process) fixer(env session.Session) fix.Fixer {
	return fix.Fixer{
		Checker: env.Checker(), Run: packages.Run, Tags: forge.Git{Hosts: forge.UsualHosts(p.Getenv)}.Tags,
		Packages: env.Packages(), Message: reporters.CommitMessage,
	}
}
