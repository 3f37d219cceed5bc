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
func (f *downloadFlag) apply(ctx context.Context, env session.Session) (session.Session, error) {
	if f.given || env.Config.Download && env.OSV != nil {
		return env.WithDownloads(ctx, maven.New())
	}
	return env, nil
}
