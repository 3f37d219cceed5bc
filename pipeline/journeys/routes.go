// Package journeys holds the pipelines that know of pages: the only ones that take a browser or a model.
package journeys

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/impact"
	"github.com/blastradius/blastradius/stages/deps/formats"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/diff/routes"
)

// mappedDiff is the routes of a diff, and the diff.
type mappedDiff struct {
	routes.Result
	checkout git.Checkout
	changed  []string
	// exclude names the packages that the result may not mention.
	exclude config.Exclusions
}

// mapDiff maps all that has changed in a repository, as tests are selected by it.
func mapDiff(ctx context.Context, request impact.Request) (mappedDiff, error) {
	change, err := impact.Open(ctx, request)
	if err != nil {
		return mappedDiff{}, err
	}
	return mapChange(ctx, change, config.Exclusions{})
}

// mapChange finds the pages that a change reaches, by the journey config at or above its folder.
func mapChange(ctx context.Context, change impact.Change, exclude config.Exclusions) (mappedDiff, error) {
	head, err := change.Checkout.Files(ctx, change.To)
	if err != nil {
		return mappedDiff{}, err
	}
	found := mappedDiff{checkout: change.Checkout, changed: change.Files, exclude: exclude}
	found.Result, err = found.mapFiles(ctx, change.Dir, change.From, head)
	return found, errors.Join(err, head.Close())
}

func (i mappedDiff) mapFiles(ctx context.Context, dir, from string, head git.Files) (result routes.Result, err error) {
	project := routes.NewProject(head.FS, slices.Concat(head.Paths, i.changed))
	folder, configured := journey.FindFolder(dir)
	if !configured && !project.HasApps() {
		return routes.Result{Routes: report.Routes{Unmapped: i.changed, Gaps: routes.NoPages(i.changed)}}, nil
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
func (i mappedDiff) fromTop(file string) string {
	relative, _ := filepath.Rel(i.checkout.Dir, file)
	return filepath.ToSlash(relative)
}

// bumped reads each changed manifest and lockfile at both ends of the diff.
func (i mappedDiff) bumped(ctx context.Context, from string, head fs.FS) (map[string][]routes.Bump, error) {
	loader := load.Loader{Formats: formats.All(), Exclude: i.exclude}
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

func (i mappedDiff) exists(file string) bool {
	_, err := os.Lstat(filepath.Join(i.checkout.Dir, file))
	return err == nil
}
