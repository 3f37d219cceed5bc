package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

func guardCommands(p Process) []*cobra.Command {
	return []*cobra.Command{previewCommand(p), undoCommand(p)}
}

// guardEnv goes on with the defaults when the settings cannot be read, as the hook does.
func (p Process) guardEnv() (pipeline.Env, config.Home, error) {
	env, home, err := p.env()
	if home != "" && err != nil {
		fmt.Fprintln(p.Stderr, "blastradius: using the default settings:", report.Plain(err.Error()))
		err = nil
	}
	return env, home, err
}

func (p Process) lendIndex(ctx context.Context, work func(pipeline.Env) error) error {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	env, err := p.openEnv(ctx)
	if err != nil {
		return err
	}
	return errors.Join(work(env), env.Store.Close())
}
