package pipeline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/link"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/diff/contract"
)

// touchAfter spares most runs over an unchanged repository any write.
const touchAfter = time.Hour

// IndexRequest says what to index.
type IndexRequest struct {
	Dirs []string
	Remotes
	// Limit is the most checkouts to take, and the most remotes; 0 for all.
	Limit uint
	// Force reads every file again, and DryRun writes nothing.
	Force, DryRun bool
}

// Index finds the repositories at or under the folders and on the remotes, and brings their rows up to date.
func Index(ctx context.Context, env Env, request IndexRequest) (report.Repositories, error) {
	trees, err := env.discover(ctx, request.Dirs)
	if err != nil {
		return report.Repositories{}, err
	}
	local, err := env.indexTrees(ctx, trees, request)
	if err != nil || len(request.Groups)+len(request.URLs) == 0 {
		return local, err
	}
	remote, err := env.indexRemotes(ctx, request)
	return report.Repositories{Repositories: append(local.Repositories, remote.Repositories...), Gaps: append(local.Gaps, remote.Gaps...)}, err
}

// CheckSources fails if a folder, group or URL of the request cannot be read. It needs no index.
func CheckSources(ctx context.Context, env Env, request IndexRequest) error {
	if _, err := env.discover(ctx, request.Dirs); err != nil {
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

func (e Env) indexTrees(ctx context.Context, trees []load.Tree, request IndexRequest) (report.Repositories, error) {
	trees, copies := splitCopies(trees)
	trees, left := limited(trees, request.Limit)
	outcomes, err := eachRepository(ctx, e, trees, treeName, func(tree load.Tree) (report.Repositories, error) {
		return e.indexTree(ctx, tree, request)
	})
	result := report.Repositories{Gaps: left}
	for _, outcome := range outcomes {
		result.Repositories = append(result.Repositories, outcome.Repositories...)
		result.Gaps = append(result.Gaps, outcome.Gaps...)
	}
	result.Repositories = append(result.Repositories, copies...)
	return result, err
}

func (e Env) indexTree(ctx context.Context, tree load.Tree, request IndexRequest) (report.Repositories, error) {
	repo, err := e.claim(ctx, tree, request.DryRun)
	if err != nil || repo.Folder != tree.Dir {
		return report.Repositories{Repositories: []report.Repository{skippedCopy(tree, repo.Folder)}}, err
	}
	known, err := e.Store.Inputs(ctx, repo.ID)
	if err != nil {
		return report.Repositories{}, err
	}
	if request.Force {
		for path, inputs := range known {
			known[path] = inputs.Stale()
		}
	}
	change, err := e.loader().Tree(tree, known)
	if err != nil {
		at := report.Location{Repository: repo.Name}
		return report.Repositories{Gaps: []report.Gap{{At: at, Kind: report.GapUnreadable, Reason: "cannot be read: " + err.Error(), Decisive: true}}}, nil
	}
	e.Log.Debug("indexing", "folder", tree.Dir, "files", len(tree.Paths), "read", len(change.Read), "gone", len(change.Gone))
	status := statusOf(repo, change, request.DryRun)
	if request.DryRun {
		return report.Repositories{Repositories: []report.Repository{{Name: repo.Name, Folder: tree.Dir, Status: status}}}, nil
	}
	if _, err := e.save(ctx, repo, change); err != nil {
		return report.Repositories{}, fmt.Errorf("indexing %s: %w", tree.Dir, err)
	}
	outcome, err := e.Store.Describe(ctx, repo.Identity)
	for i := range outcome.Repositories {
		outcome.Repositories[i].Status = status
	}
	return outcome, err
}

// save stores what changed in a whole checkout, and gives its row as it now is.
func (e Env) save(ctx context.Context, repo store.Repository, change load.Change) (store.Repository, error) {
	isChanged := len(change.Read)+len(change.Gone) > 0
	isDue := isChanged || e.Now.Sub(repo.IndexedAt) >= touchAfter
	// A commit or a merge can end a divergence and change no file.
	if !isDue && repo.Divergence == (store.Divergence{}) {
		return repo, nil
	}
	divergence, err := e.divergenceAfter(ctx, repo, change)
	if err != nil || !isDue && divergence == repo.Divergence {
		return repo, err
	}
	repo.IndexedAt, repo.Divergence = e.Now, divergence
	if !isChanged {
		return repo, e.Store.Put(ctx, repo)
	}
	return repo, e.update(ctx, repo, change.Read, change.Gone)
}

// update replaces some of a repository's files in the index.
func (e Env) update(ctx context.Context, repo store.Repository, read []dep.File, gone []string) error {
	return e.Store.Update(ctx, repo, read, gone, func(files []dep.File) dep.Inventory { return e.link(repo, files) })
}

func (e Env) link(repo store.Repository, files []dep.File) dep.Inventory {
	inventory := link.Repository(dep.Repository{Files: files})
	inventory.Publishes = e.publications(repo.Identity, repo.Name, files)
	return inventory
}

func (e Env) publications(identity, name string, files []dep.File) []dep.Publication {
	return slices.DeleteFunc(contract.Publications(identity, name, files), func(p dep.Publication) bool { return e.Config.Exclude.Artifact(p.Artifact) })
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
