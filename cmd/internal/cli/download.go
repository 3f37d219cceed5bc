package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/remote/maven"
	"github.com/blastradius/blastradius/pipeline/session"
)

// downloadFlag is --download. Only a command that has it can download, so no hook does.
type downloadFlag struct{ given bool }

func (f *downloadFlag) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.given, "download", false, "fetch missing POMs from the repositories that your Maven settings name")
}

// apply allows downloads if the flag asks for them, or if the setting does and the run is not offline.
// For a command that answers from the index, it also resolves the indexed checkouts with what it can now fetch.
func (f *downloadFlag) apply(ctx context.Context, env session.Session, fromIndex bool) (session.Session, error) {
	isAllowed := f.given || env.Config.Download && env.OSV != nil
	if !isAllowed {
		return env, nil
	}
	env, err := env.WithDownloads(ctx, maven.New())
	if err != nil || !fromIndex {
		return env, err
	}
	return env, env.Index().ResolveCheckouts(ctx)
}
