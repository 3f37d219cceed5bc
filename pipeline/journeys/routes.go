// Package journeys holds the pipelines that know of pages: the only ones that take a browser or a model.
package journeys

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/stages/deps/extract"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/deps/resolve"
	"github.com/blastradius/blastradius/stages/diff/routes"
)

// RoutesRequest names a diff.
type RoutesRequest struct {
	// Dir is in the repository. The journey config at or above it applies.
	Dir string
	// Base is a revision: the diff starts where Head left it.
	Base string
	// Head is a revision, or empty for the work tree with its uncommitted and untracked files.
	Head string
}

// Routes maps a diff to the pages that it reaches. It needs no key, browser or index.
func Routes(ctx context.Context, env pipeline.Env, request RoutesRequest) (report.Routes, error) {
	found, err := mapDiff(ctx, env, request)
	return found.Routes, err
}

// impact is the routes of a diff, and the diff.
type impact struct {
	routes.Result
	checkout git.Checkout
	changed  []string
}

func mapDiff(ctx context.Context, env pipeline.Env, request RoutesRequest) (impact, error) {
	dir, err := filepath.Abs(request.Dir)
	if err != nil {
		return impact{}, err
	}
	checkout, ok := git.Enclosing(dir)
	if !ok {
		return impact{}, fmt.Errorf("a diff needs a git repository, and %s is in none", dir)
	}
	from, to, err := checkout.Span(ctx, request.Base, request.Head)
	if err != nil {
		return impact{}, err
	}
	found := impact{checkout: checkout}
	if found.changed, err = checkout.Touched(ctx, from, to); err != nil {
		return impact{}, err
	}
	env.Log.Debug("routes", "from", from, "changed", len(found.changed))
	head, err := checkout.Files(ctx, to)
	if err != nil {
		return impact{}, err
	}
	found.Result, err = found.mapFiles(ctx, dir, from, head)
	return found, errors.Join(err, head.Close())
}

func (i impact) mapFiles(ctx context.Context, dir, from string, head git.Files) (result routes.Result, err error) {
	project := routes.NewProject(head.FS, slices.Concat(head.Paths, i.changed))
	folder, configured := journey.FindFolder(dir)
	if !configured && !project.HasApps() {
		return routes.Result{Routes: report.Routes{Unmapped: i.changed}}, nil
	}
	diff := routes.Diff{Changed: i.changed}
	var gaps []report.Gap
	if configured {
		if diff.Config, err = folder.Config(); err != nil {
			return result, err
		}
		diff.Folder = i.fromTop(folder.Path())
		if diff.Observed, err = folder.Observed(); err != nil {
			gaps = []report.Gap{{At: report.Location{File: path.Join(diff.Folder, journey.ObservedFile)}, Reason: err.Error()}}
		}
	}
	if diff.Bumped, err = i.bumped(ctx, from, head.FS); err != nil {
		return result, err
	}
	result = project.Map(diff)
	result.Gaps = append(gaps, result.Gaps...)
	return result, nil
}

// fromTop spells an absolute path as git does.
func (i impact) fromTop(file string) string {
	relative, _ := filepath.Rel(i.checkout.Dir, file)
	return filepath.ToSlash(relative)
}

// bumped reads each changed manifest and lockfile at both ends of the diff.
func (i impact) bumped(ctx context.Context, from string, head fs.FS) (map[string][]routes.Bump, error) {
	loader := load.Loader{Formats: slices.Concat(resolve.Formats(), extract.Formats())}
	manifests := loader.Select(slices.Clone(i.changed))
	bumps := map[string][]routes.Bump{}
	if len(manifests) == 0 {
		return bumps, nil
	}
	base, err := i.checkout.Files(ctx, from)
	if err != nil {
		return nil, err
	}
	for _, file := range manifests {
		bumps[file] = routes.Bumps(loader.File(base.FS, file).Facts, loader.File(head, file).Facts)
	}
	return bumps, base.Close()
}

func (i impact) exists(file string) bool {
	_, err := os.Lstat(filepath.Join(i.checkout.Dir, file))
	return err == nil
}
