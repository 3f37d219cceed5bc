package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/pipeline/session"
)

func indexCommand(p Process) *cobra.Command {
	var request index.Request
	var withAgent, rebuild bool
	var remotes remoteFlags
	var download downloadFlag
	cmd := &cobra.Command{
		Use:   "index [DIR | GIT_URL]...",
		Short: "Index the repositories at or under these folders, at these URLs, or of an organisation",
		Long: "Reads only the files that changed since the last run. A second clone or a worktree of a repository is skipped.\n" +
			"A remote needs no checkout: only its manifests are fetched, and only when its default branch has moved.",
		Example: "  blastradius index ~/code\n  blastradius index --github acme --dry-run\n  blastradius index git@git.example:acme/web.git",
	}
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what would be indexed, and store none of it")
	cmd.Flags().BoolVar(&request.Force, "force", false, "read every file again")
	cmd.Flags().UintVar(&request.Limit, "limit", 0, "take at most `N` repositories")
	cmd.Flags().BoolVar(&withAgent, "agent", false, "have Claude Code read, in a read-only run for each repository, what the parsers could not resolve")
	cmd.Flags().BoolVar(&rebuild, "rebuild", false, "set the index aside under another name, and start a new one")
	remotes.register(cmd)
	download.registerForIndex(cmd)
	cmd.MarkFlagsMutuallyExclusive("rebuild", "dry-run")
	cmd.MarkFlagsMutuallyExclusive("agent", "dry-run")
	run := withIndex(p, func(ctx context.Context, env session.Session, _ []string) (result report.Repositories, err error) {
		if request.Git != nil {
			// An interrupt must leave time to remove the temporary clones.
			var stop context.CancelFunc
			ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
			defer stop()
		}
		if env, err = download.apply(ctx, env, false); err != nil {
			return result, err
		}
		if withAgent {
			return indexWithAgent(ctx, p, env, request)
		}
		result, err = env.Index().Update(ctx, request)
		if ctx.Err() != nil {
			err = errors.New("interrupted: what was read is kept, and the same command goes on from there")
		}
		return result, err
	})
	return printing(p, cmd, func(ctx context.Context, args []string, bar *progressBar) (result report.Repositories, err error) {
		if request.Dirs, request.Remotes, err = remotes.split(args, p.Getenv); err != nil {
			return result, err
		}
		if rebuild {
			if err := p.setIndexAside(ctx, request); err != nil {
				return result, err
			}
		}
		return run(ctx, args, bar)
	})
}

// setIndexAside leaves the index as it is unless the request can fill a new one.
func (p Process) setIndexAside(ctx context.Context, request index.Request) error {
	env, err := p.env()
	if err != nil {
		return err
	}
	if err := env.Index().CheckSources(ctx, request); err != nil {
		return fmt.Errorf("the index was left as it is: %w", err)
	}
	aside, err := store.SetAside(env.Home.Index(), p.Now())
	if aside != "" {
		fmt.Fprintf(p.Stderr, "blastradius: the old index is kept as %s. The new one has no advisories until `check` or `advisories sync`.\n", aside)
	}
	return err
}
