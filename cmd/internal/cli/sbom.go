package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/query"
)

func sbomCommand(p Process) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sbom [PATH]",
		Short:   "Write what a repository locks as CycloneDX or SPDX",
		Long:    "Reads manifests and lockfiles, and runs nothing. Exits 2 when a dependency file could not be read, so that the SBOM is incomplete.",
		Example: "  blastradius sbom . --output bom.cdx.json\n  blastradius sbom . --format spdx",
		Args:    cobra.MaximumNArgs(1),
	}
	return printing(p, cmd, func(ctx context.Context, paths []string, _ *progressBar) (report.Bill, error) {
		env, err := p.env()
		if err != nil {
			return report.Bill{}, err
		}
		return query.Bill(ctx, env.Loader(), orHere(paths)[0])
	})
}
