package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/query"
	"github.com/blastradius/blastradius/pipeline/session"
)

func consumersCommand(p Process) *cobra.Command {
	var request query.ConsumerRequest
	cmd := &cobra.Command{
		Use:     "consumers NAME",
		Short:   "Say which indexed repositories use an artifact, and how they pin it",
		Example: "  blastradius consumers actions/checkout\n  blastradius consumers redis --type docker_image\n  blastradius consumers lodash --to 4.17.21",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().Var(typeFlag{&request.Type}, "type", "only this type of artifact, such as docker_image or npm_package")
	cmd.Flags().BoolVar(&request.All, "all", false, "add the versions that only a lockfile names, with what brings them in")
	cmd.Flags().StringVar(&request.Version, "version", "", "only what is, or may be, within this `RANGE`, lockfile-only versions too")
	cmd.Flags().StringVar(&request.To, "to", "", "say who floats to this `VERSION`, who is left behind, and which advisories it clears or brings")
	return reporting(p, cmd, func(ctx context.Context, env session.Session, args []string) (report.References, error) {
		request.Name = args[0]
		return query.Consumers(ctx, env.Index(), env.Advisories(), request)
	})
}
