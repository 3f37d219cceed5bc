package index

import (
	"context"
	"maps"
	"slices"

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

// hasPOM reports whether other repositories may have to be resolved again after a change.
func hasPOM(change load.Change) bool {
	return slices.ContainsFunc(change.Read, func(file dep.File) bool { return file.POM != nil })
}

// resolveAgain reads once more the checkouts that were read before the repository that holds their parent, BOM or library.
func (x Index) resolveAgain(ctx context.Context, trees []load.Tree, outcomes []repositoryOutcome) error {
	if x.Loader.POMs == nil || !slices.ContainsFunc(outcomes, func(o repositoryOutcome) bool { return o.hasPOM }) {
		return nil
	}
	x.Loader.POMs.Forget()
	positions := make([]int, len(trees))
	for i := range positions {
		positions[i] = i
	}
	batch := x.Store.NewBatch()
	_, err := parallel.Map(ctx, parallel.Options{}, positions, func(i int) string { return trees[i].Name() }, func(i int) (done struct{}, err error) {
		if !outcomes[i].needsPOMs {
			return done, nil
		}
		again, err := x.indexTree(ctx, trees[i], Request{}, batch)
		if outcomes[i].status == unchanged {
			outcomes[i].status = again.status
		}
		return done, err
	})
	if err != nil {
		return err
	}
	return batch.Flush(ctx)
}

// needsPOMs reports whether any file of a checkout waits for a POM, or took one that may change.
func needsPOMs(known load.Known, change load.Change) bool {
	hasOutside := func(inputs dep.Inputs) bool { return len(inputs.Outside) > 0 }
	return slices.ContainsFunc(slices.Collect(maps.Values(known)), hasOutside) ||
		slices.ContainsFunc(change.Read, func(file dep.File) bool { return hasOutside(file.Inputs) })
}
