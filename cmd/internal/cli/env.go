package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/remote/osv"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline/session"
)

// env gives a pipeline the user's settings, and neither index nor network.
func (p Process) env() (session.Session, error) {
	return session.New(p.Getenv, p.Now(), p.logger())
}

// openEnv adds the index, cleared of what the user has excluded, and OSV unless the settings say offline.
// The caller closes the store.
func (p Process) openEnv(ctx context.Context) (session.Session, error) {
	env, err := p.env()
	if err != nil {
		return env, err
	}
	db, err := store.Open(ctx, env.Home.Index())
	if err != nil {
		return env, err
	}
	env, err = env.WithIndex(ctx, db)
	if err != nil {
		return env, p.explain(errors.Join(err, db.Close()))
	}
	if !env.Config.OSV.Offline {
		env.OSV = osvClient(env.Config.OSV)
	}
	return env, nil
}

// explain adds the next step to a fault of the index's file.
func (p Process) explain(err error) error {
	home, _ := config.FindHome(p.Getenv)
	return cmp.Or(store.Explain(home.Index(), err), err)
}

func osvClient(settings config.OSV) *osv.Client {
	return osv.New(osv.Options{API: settings.APIURL, Bulk: settings.BulkURL})
}

func (p Process) logger() *slog.Logger {
	if debug := p.Getenv("BLASTRADIUS_DEBUG"); debug == "" || debug == "0" {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewTextHandler(p.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug}))
}
