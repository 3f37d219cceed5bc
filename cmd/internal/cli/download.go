package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/remote/maven"
	"github.com/blastradius/blastradius/internal/remote/packages"
	"github.com/blastradius/blastradius/internal/remote/registry"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/impact"
	"github.com/blastradius/blastradius/pipeline/session"
)

// downloadFlag is --download. Only a command that has it can download, so no hook does.
type downloadFlag struct{ given bool }

func (f *downloadFlag) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.given, "download", false, "fetch missing POMs, Go modules and the package lists of images, from where your own settings allow")
}

// registerForIndex is register for a command that judges nothing, and so reads no image.
func (f *downloadFlag) registerForIndex(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.given, "download", false, "fetch missing POMs, from where your own Maven settings say")
}

// registerForPackages is register for a command that fetches the source of packages.
func (f *downloadFlag) registerForPackages(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.given, "download", false, "fetch the npm packages and Go modules whose versions change, through your own npm and go")
}

func (f *downloadFlag) isAllowed(env session.Session) bool {
	return f.given || env.Config.Download && env.OSV != nil
}

// packages says where the versions of packages can be read, with a downloader if that is allowed.
func (f *downloadFlag) packages(env session.Session) impact.Packages {
	sources := env.Packages()
	if f.isAllowed(env) {
		sources.Downloader = packages.Client{}
	}
	return sources
}

// apply allows downloads if the flag asks for them, or if the setting does and the run is not offline.
// For a command that answers from the index, it also resolves the indexed checkouts with what it can now fetch.
func (f *downloadFlag) apply(ctx context.Context, env session.Session, fromIndex bool) (session.Session, error) {
	if !f.isAllowed(env) {
		return env, nil
	}
	env.DownloadGo = packages.Client{}.DownloadModules
	env = env.WithRegistry(func(settings config.Images, getenv func(string) string) pipeline.Registry {
		return registry.New(settings, getenv)
	})
	env, err := env.WithDownloads(ctx, maven.New())
	if err != nil || !fromIndex {
		return env, err
	}
	return env, env.Index().ResolveCheckouts(ctx)
}
