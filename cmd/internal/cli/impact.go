package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/journeys"
	"github.com/blastradius/blastradius/pipeline/session"
)

func impactCommand(p Process) *cobra.Command {
	var request journeys.ImpactRequest
	var failOnUnmapped bool
	var team indexFlag
	var download downloadFlag
	policy := pipeline.Policy{FailOn: report.High}
	cmd := &cobra.Command{
		Use:   "impact [PATH]",
		Short: "Say what a diff reaches: other repositories, broken call sites and pages",
		Long: "Compares the work tree, uncommitted edits included, with the commit at which it left --base.\n" +
			"Exits 1 when a break arrives at a consumer on merge or release; --fail-on medium adds those that wait for a bump.",
		Example: "  blastradius impact --base origin/main\n  blastradius impact --base v1.4.0 --head main --as v1.5.0 --format markdown",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVar(&request.Base, "base", "HEAD", "the git revision `REF` that the change will be merged into")
	cmd.Flags().StringVar(&request.Head, "head", "", "look at the git revision `REF` in place of the work tree")
	cmd.Flags().StringVar(&request.As, "as", "", "the `VERSION` that it will be released as (default: the head's own, else the next major)")
	cmd.Flags().Var(failOnFlag{&policy}, "fail-on", "lowest severity that fails: low, medium, high, critical or none")
	cmd.Flags().BoolVar(&failOnUnmapped, "fail-on-unmapped", false, "also fail when a changed file maps to no route and is not ignored")
	team.register(cmd)
	download.registerForPackages(cmd)
	return reporting(p, cmd, func(ctx context.Context, env session.Session, paths []string) (report.Diff, error) {
		request.Dir, request.Packages = orHere(paths)[0], download.packages(env)
		gaps := team.pull(ctx, env)
		result, err := journeys.Impact(ctx, env.Index(), request)
		result.Gaps = append(gaps, result.Gaps...)
		pipeline.GateDiff(&result, policy, failOnUnmapped)
		return result, err
	})
}
