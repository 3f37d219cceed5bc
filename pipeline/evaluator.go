package pipeline

import (
	"context"
	"iter"
	"os"
	"time"

	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/fetch"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// evaluator fetches the advisories of the pins, keeping back the names that are private to the subjects.
func (e Env) evaluator(ctx context.Context, subjects []subject, pins iter.Seq[dep.Reference], refresh bool) (*evaluate.Evaluator, fetch.Result, error) {
	private, err := e.privateNames(ctx, subjects)
	if err != nil {
		return nil, fetch.Result{}, err
	}
	isPrivate := func(a dep.Artifact) bool {
		return private.Has(a) || a.Type == dep.GoModule && module.MatchPrefixPatterns(e.Config.GoPrivate, a.Name)
	}
	known, err := fetch.Advisories(ctx, e.Store, fetch.Request{
		Source: e.OSV, Refresh: refresh, Now: e.Now,
		MaxAge:  time.Duration(e.Config.OSV.MaxAgeMinutes) * time.Minute,
		Private: func(ref dep.Reference) bool { return isPrivate(ref.Artifact) },
		// A user who names an API of their own, and no bulk download, wants no other host asked.
		WholeActions: e.Config.OSV.APIURL == "" || e.Config.OSV.BulkURL != "",
	}, pins)
	e.Log.Debug("fetched", "records", known.Records, "as_of", known.AsOf)
	return evaluate.New(known.ByArtifact, isPrivate), known, err
}

// privateNames gathers them from the index, from the trees at hand and from the user's own .npmrc.
func (e Env) privateNames(ctx context.Context, subjects []subject) (dep.PrivateNames, error) {
	indexed, err := e.Store.PrivateNames(ctx)
	private := dep.PrivateNames{}
	private.Add(indexed)
	for _, s := range subjects {
		private.Add(s.private)
	}
	if e.UserFolder != "" {
		npmrc := load.Loader{Formats: e.loader().Formats}.File(os.DirFS(e.UserFolder), ".npmrc")
		private.Add(dep.Repository{Files: []dep.File{npmrc}}.PrivateNames())
	}
	return private, err
}
