package pipeline

import (
	"context"
	"iter"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

// evaluator fetches the advisories of the pins, keeping back the names that are private to the subjects.
func (e Env) evaluator(ctx context.Context, subjects []subject, pins iter.Seq[dep.Reference], refresh bool) (*evaluate.Evaluator, fetch.Result, error) {
	private, err := e.privacyOf(ctx, subjects, pins)
	if err != nil {
		return nil, fetch.Result{}, err
	}
	known, err := fetch.Advisories(ctx, e.Store, fetch.Request{
		Source: e.OSV, Refresh: refresh, Now: e.Now,
		MaxAge:  time.Duration(e.Config.OSV.MaxAgeMinutes) * time.Minute,
		Privacy: private.of,
		// A user who names an API of their own, and no bulk download, wants no other host asked.
		UseBulk: e.Config.OSV.APIURL == "" || e.Config.OSV.BulkURL != "",
	}, pins)
	e.Log.Debug("fetched", "records", known.Records, "as_of", known.AsOf)
	return evaluate.New(known.ByArtifact, private.userScopes.HasScope), known, err
}
