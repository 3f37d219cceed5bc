package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/guard"
)

func guardCommands(p Process) []*cobra.Command {
	return []*cobra.Command{previewCommand(p), undoCommand(p)}
}

// guard goes on with the default settings when the user's cannot be read, as the hook does.
func (p Process) guard() (guard.Guard, error) {
	env, err := p.env()
	if env.Home == "" {
		return guard.Guard{}, err
	}
	if err != nil {
		fmt.Fprintln(p.Stderr, "blastradius: using the default settings:", report.Plain(err.Error()))
	}
	return env.Guard(p.indexedUses), nil
}

func (p Process) indexedUses(ctx context.Context, artifacts []dep.Artifact) ([]dep.Use, error) {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	env, err := p.openEnv(ctx)
	if err != nil {
		return nil, err
	}
	uses, err := env.Store.Uses(ctx, artifacts)
	return uses, errors.Join(err, env.Store.Close())
}
