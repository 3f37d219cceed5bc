package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/openvex"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/pipeline/session"
)

func checkCommand(p Process) *cobra.Command {
	var request pipeline.Request
	var offline bool
	var team indexFlag
	var vexFiles []string
	var download downloadFlag
	policy := pipeline.Policy{FailOn: report.High}
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find the advisories that reach your pins",
		Long: "With paths, checks those folders, SBOMs or image archives, and needs no index. With none, checks the whole index and records its alerts.\n" +
			"Exits 0 on a pass, 1 when a finding fails the gate, and 2 when the answer is incomplete.",
		Example: "  blastradius check .\n  blastradius check . --base origin/main --output sarif=blastradius.sarif\n  blastradius check --refresh",
	}
	cmd.Flags().StringVar(&request.Base, "base", "", "report only what has been added since the git revision `REF`")
	cmd.Flags().Var(failOnFlag{&policy}, "fail-on", "lowest severity that fails: low, medium, high, critical or none")
	cmd.Flags().BoolVar(&policy.FailOnUnknown, "fail-on-unknown", false, "also fail on findings that are only possible or unknown")
	cmd.Flags().BoolVar(&offline, "offline", false, "use only the local advisory store, and send nothing unless --download is given")
	cmd.Flags().BoolVar(&request.Refresh, "refresh", false, "ask OSV again, however recent its last answer")
	cmd.Flags().StringArrayVar(&vexFiles, "vex", nil, "set aside what the OpenVEX `FILE` calls not affected or fixed; may repeat")
	registerFilter(cmd, &request.Filter)
	team.register(cmd)
	download.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("offline", "refresh")
	return reporting(p, cmd, func(ctx context.Context, env session.Session, paths []string) (report.Report, error) {
		request.Paths = paths
		if request.Base != "" && len(paths) == 0 {
			return report.Report{}, errors.New("--base compares a work tree: name one, as in `blastradius check . --base " + request.Base + "`")
		}
		if offline {
			env.OSV = nil
		}
		env, err := download.apply(ctx, env, len(paths) == 0)
		if err != nil {
			return report.Report{}, err
		}
		request.VEX, err = readVEX(vexFiles)
		if err != nil {
			return report.Report{}, err
		}
		gaps := team.pull(ctx, env)
		request.BesideIndex = team.target != ""
		result, err := env.Checker().Check(ctx, request)
		if errors.Is(err, index.ErrEmpty) && len(gaps) > 0 {
			err = errors.New(gaps[0].Reason)
		}
		result.Gaps = append(gaps, result.Gaps...)
		pipeline.Gate(&result, policy)
		return result, err
	})
}

func readVEX(files []string) ([]openvex.Statement, error) {
	var all []openvex.Statement
	for _, file := range files {
		saved, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("--vex: %w", err)
		}
		statements, err := openvex.Parse(text.Decode(string(saved)).Text)
		if err != nil {
			return nil, fmt.Errorf("--vex %s: %w", file, err)
		}
		all = append(all, statements...)
	}
	return all, nil
}
