package index

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// PublishedPOM gives the POM of an indexed project with exactly these coordinates; nil for none.
func PublishedPOM(ctx context.Context, db *store.Store, at dep.Coordinates) (*dep.POM, error) {
	producers, err := db.Producers(ctx, at.Package())
	for _, producer := range producers {
		published, err := db.Publications(ctx, producer.ID)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(published, func(p dep.Publication) bool { return p.Artifact == at.Package() && p.Version == at.Version })
		if i < 0 {
			continue
		}
		files, err := db.SomeFiles(ctx, producer.ID, func(path string) bool { return path == published[i].File })
		if err != nil {
			return nil, err
		}
		if len(files) > 0 && files[0].POM != nil {
			return files[0].POM, nil
		}
	}
	return nil, err
}

// notePOMs records what resolveAgain needs, from the files that were known and those that were read.
func (o *repositoryOutcome) notePOMs(known load.Known, read []dep.File) {
	for _, inputs := range known {
		o.needsPOMs = o.needsPOMs || len(inputs.Outside) > 0
	}
	for _, file := range read {
		o.needsPOMs = o.needsPOMs || len(file.Inputs.Outside) > 0
		o.hasPOM = o.hasPOM || file.POM != nil
	}
}

// resolveAgain visits once more the repositories that may have been read before the one that holds their parent, BOM or library.
func (x Index) resolveAgain(ctx context.Context, outcomes []repositoryOutcome, visit func(i int) (repositoryOutcome, error)) error {
	if x.Loader.POMs == nil || !slices.ContainsFunc(outcomes, func(o repositoryOutcome) bool { return o.hasPOM }) {
		return nil
	}
	x.Loader.POMs.Forget()
	var due []int
	for i, outcome := range outcomes {
		if outcome.needsPOMs {
			due = append(due, i)
		}
	}
	name := func(i int) string { return outcomes[i].name }
	_, err := parallel.Map(ctx, parallel.Options{AtOnce: x.Work.AtOnce}, due, name, func(i int) (done struct{}, err error) {
		again, err := visit(i)
		if outcomes[i].status == unchanged || again.failure != "" {
			outcomes[i] = again
		}
		return done, err
	})
	return err
}

// resolveRemotesAgain is resolveAgain for repositories that have no checkout.
func (r *forgeRun) resolveRemotesAgain(ctx context.Context, wanted []listedRemote, outcomes []repositoryOutcome) error {
	again := sync.OnceValues(func() (*forgeRun, error) {
		stored, err := r.byIdentity(ctx)
		return &forgeRun{Index: r.Index, Request: Request{Remotes: r.Remotes}, stored: stored}, err
	})
	return r.resolveAgain(ctx, outcomes, func(i int) (repositoryOutcome, error) {
		run, err := again()
		if err != nil {
			return repositoryOutcome{}, err
		}
		return run.fetch(ctx, wanted[i])
	})
}

// hasNewPOMs reports whether reading the same files again could resolve them differently.
func (x Index) hasNewPOMs(known load.Known) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(known)), x.Loader.OutsideChanged)
}

// ResolveCheckouts reads again the checkouts for which a POM has appeared or changed, as one may once downloads are allowed.
func (x Index) ResolveCheckouts(ctx context.Context) error {
	repos, err := x.Store.Repositories(ctx)
	if err != nil {
		return err
	}
	var request Request
	for _, repo := range repos {
		if _, err := os.Stat(repo.Folder); err != nil {
			continue
		}
		known, err := x.Store.Inputs(ctx, repo.ID)
		if err != nil {
			return err
		}
		if x.hasNewPOMs(known) {
			request.Dirs = append(request.Dirs, repo.Folder)
		}
	}
	if len(request.Dirs) > 0 {
		_, err = x.Update(ctx, request) // Its gaps are stored, and so reach the caller's answer.
	}
	return err
}
