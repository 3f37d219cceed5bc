package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/query"
	"github.com/blastradius/blastradius/pipeline/session"
)

func hygieneCommand(p Process) *cobra.Command {
	var kind ecosystem.Type
	var repositories int
	cmd := &cobra.Command{
		Use:     "hygiene",
		Short:   "List shared artifacts, worst-pinned first, and flag drift",
		Example: "  blastradius hygiene\n  blastradius hygiene --type github_action --min-consumers 5",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().Var(typeFlag{&kind}, "type", "only this type of artifact, such as docker_image or npm_package")
	cmd.Flags().IntVar(&repositories, "min-consumers", 2, "only artifacts that at least `N` repositories use")
	return reporting(p, cmd, func(ctx context.Context, env session.Session, _ []string) (report.Hygiene, error) {
		return query.Hygiene(ctx, env.Index(), kind, repositories)
	})
}
