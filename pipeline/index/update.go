package index

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/formats"
	"github.com/blastradius/blastradius/stages/deps/link"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/diff/contract"
)

// touchAfter spares most runs over an unchanged repository any write.
const touchAfter = time.Hour

// Request says what to index.
type Request struct {
	Dirs []string
	Remotes
	// Limit is the most checkouts to take, and the most remotes; 0 for all.
	Limit uint
	// Force reads every file again, and DryRun writes nothing.
	Force, DryRun bool
}

// Update finds the repositories at or under the folders and on the remotes, and brings their rows up to date.
func (x Index) Update(ctx context.Context, request Request) (report.Repositories, error) {
	trees, err := x.Loader.DiscoverAll(ctx, request.Dirs)
	if err != nil {
		return report.Repositories{}, err
	}
	local, err := x.indexTrees(ctx, trees, request)
	if err != nil || len(request.Groups)+len(request.URLs) == 0 {
		return local, err
	}
	remote, err := x.indexRemotes(ctx, request)
	return report.Repositories{Repositories: append(local.Repositories, remote.Repositories...), Gaps: append(local.Gaps, remote.Gaps...)}, err
}

// CheckSources fails if a folder, group or URL of the request cannot be read. It needs no index.
func (x Index) CheckSources(ctx context.Context, request Request) error {
	if _, err := x.Loader.DiscoverAll(ctx, request.Dirs); err != nil {
		return err
	}
	for _, group := range request.Groups {
		if _, err := group.List(ctx); err != nil {
			return fmt.Errorf("%s: %w", group.Name(), err)
		}
	}
	for _, address := range request.URLs {
		if _, err := request.Git.Head(ctx, address); err != nil {
			return err
		}
	}
	return nil
}

func limited[T any](repos []T, limit uint) ([]T, []report.Gap) {
	if left := len(repos) - int(limit); limit > 0 && left > 0 {
		return repos[:limit], []report.Gap{{Reason: report.Count(left, "more repository was", "more repositories were") + " left out by --limit"}}
	}
	return repos, nil
}

func (x Index) indexTrees(ctx context.Context, trees []load.Tree, request Request) (report.Repositories, error) {
	trees, copies := splitCopies(trees)
	trees, left := limited(trees, request.Limit)
	batch := x.Store.NewBatch()
	outcomes, err := parallel.Map(ctx, x.Work, trees, load.Tree.Name, func(tree load.Tree) (repositoryOutcome, error) {
		return x.indexTree(ctx, tree, request, batch)
	})
	// What has been read is kept even when the run is being stopped.
	if err := errors.Join(err, batch.Flush(context.WithoutCancel(ctx))); err != nil {
		return report.Repositories{}, err
	}
	err = x.resolveAgain(ctx, outcomes, func(i int) (repositoryOutcome, error) { return x.indexTree(ctx, trees[i], Request{}, batch) })
	if err := errors.Join(err, batch.Flush(ctx)); err != nil {
		return report.Repositories{}, err
	}
	log := outcomeLog{gaps: left}
	log.add(outcomes...)
	result, err := x.describe(ctx, log, true)
	result.Repositories = append(result.Repositories, copies...)
	return result, err
}

func (x Index) indexTree(ctx context.Context, tree load.Tree, request Request, batch *store.Batch) (repositoryOutcome, error) {
	repo, err := x.Claim(ctx, tree, request.DryRun)
	// It has no identity until there are rows to describe.
	outcome := repositoryOutcome{name: tree.Name(), folder: tree.Dir}
	if err != nil || repo.Folder != tree.Dir {
		outcome.status = skippedCopy(tree, repo.Folder).Status
		return outcome, err
	}
	known, err := x.Store.Inputs(ctx, repo.ID)
	if err != nil {
		return outcome, err
	}
	if request.Force {
		for path, inputs := range known {
			known[path] = inputs.Stale()
		}
	}
	change, err := x.Loader.Tree(tree, known)
	if err != nil {
		outcome.status, outcome.failure = "failed", "cannot be read: "+err.Error()
		return outcome, nil
	}
	x.Log.Debug("indexing", "folder", tree.Dir, "files", len(tree.Paths), "read", len(change.Read), "gone", len(change.Gone))
	outcome.status = statusOf(repo, change, request.DryRun)
	if request.DryRun {
		return outcome, nil
	}
	outcome.identity = repo.Identity
	outcome.notePOMs(known, change.Read)
	_, err = x.save(ctx, repo, change, batch.Add)
	return outcome, err
}

// Save stores what changed in a whole checkout, and gives its row as it now is.
func (x Index) Save(ctx context.Context, repo store.Repository, change load.Change) (store.Repository, error) {
	return x.save(ctx, repo, change, x.Store.Update)
}

func (x Index) save(ctx context.Context, repo store.Repository, change load.Change, write func(context.Context, store.Change) error) (store.Repository, error) {
	isChanged := len(change.Read)+len(change.Gone) > 0
	isDue := isChanged || x.Now.Sub(repo.IndexedAt) >= touchAfter || repo.Head.Readers != formats.Generation
	// A commit or a merge can end a divergence and change no file.
	if !isDue && repo.Divergence == (store.Divergence{}) {
		return repo, nil
	}
	divergence, err := x.DivergenceAfter(ctx, repo, change)
	if err != nil || !isDue && divergence == repo.Divergence {
		return repo, err
	}
	repo.IndexedAt, repo.Divergence, repo.Head.Readers = x.Now, divergence, formats.Generation
	if !isChanged {
		return repo, x.Store.Put(ctx, repo)
	}
	return repo, write(ctx, x.change(repo, change.Read, change.Gone))
}

// UpdateFiles replaces some of a repository's files in the index.
func (x Index) UpdateFiles(ctx context.Context, repo store.Repository, read []dep.File, gone []string) error {
	return x.Store.Update(ctx, x.change(repo, read, gone))
}

func (x Index) change(repo store.Repository, read []dep.File, gone []string) store.Change {
	return store.Change{Repository: repo, Read: read, Gone: gone, Link: func(files []dep.File) dep.Inventory {
		inventory := link.Repository(dep.Repository{Name: repo.Name, Files: files})
		// A name that linking completed was not yet known when its file was read.
		inventory.References = slices.DeleteFunc(inventory.References, func(ref dep.Reference) bool { return x.Loader.Exclude.Artifact(ref.Artifact) })
		inventory.Publishes = x.Publications(repo.Identity, repo.Name, files)
		return inventory
	}}
}

// Publications lists what a repository produces, less what the user excludes.
func (x Index) Publications(identity, name string, files []dep.File) []dep.Publication {
	return slices.DeleteFunc(contract.Publications(identity, name, files), func(p dep.Publication) bool { return x.Loader.Exclude.Artifact(p.Artifact) })
}

func statusOf(repo store.Repository, change load.Change, dryRun bool) string {
	status := "updated: " + report.Count(len(change.Read)+len(change.Gone), "file", "files")
	switch {
	case repo.ID == 0:
		status = "added"
	case len(change.Read)+len(change.Gone) == 0:
		return unchanged
	}
	if dryRun {
		return "would be " + status
	}
	return status
}
