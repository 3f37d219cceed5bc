package index

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Reread reads again what changed in the named repositories, or in all, lockfiles included.
// One whose folder is gone keeps its rows, and is a gap.
func (x Index) Reread(ctx context.Context, names []string) (report.Repositories, error) {
	repos, err := x.Named(ctx, names)
	if err != nil {
		return report.Repositories{}, err
	}
	var trees []load.Tree
	var gaps []report.Gap
	var remote []store.Repository
	for _, repo := range repos {
		if repo.Folder == "" {
			remote = append(remote, repo)
			continue
		}
		if _, err := os.Stat(repo.Folder); err != nil {
			gaps = append(gaps, checkoutGone(repo).gap())
			continue
		}
		tree, _ := x.Loader.Walk(ctx, repo.Folder)
		trees = append(trees, tree)
	}
	if len(remote) > 0 {
		gaps = append(gaps, report.Gap{Reason: report.Count(len(remote), "repository has", "repositories have") + " no checkout to read: " + refreshHint(remote[0])})
	}
	result, err := x.indexTrees(ctx, trees, Request{})
	result.Gaps = append(gaps, result.Gaps...)
	return result, err
}

// Repositories lists what the index holds, and each repository whose rows are in doubt.
func (x Index) Repositories(ctx context.Context) (report.Repositories, error) {
	result, describeErr := x.Store.Describe(ctx, nil)
	doubts, err := x.doubts(ctx)
	for _, doubt := range doubts {
		gap := doubt.gap()
		gap.Decisive = false // A list of repositories gives no verdict on them.
		result.Gaps = append(result.Gaps, gap)
	}
	return result, errors.Join(describeErr, err)
}

// Forget drops the named repositories from the index. The next push tells the team of those that were missing or never read.
func (x Index) Forget(ctx context.Context, names []string) (report.Repositories, error) {
	stored, err := x.byIdentity(ctx)
	if err != nil {
		return report.Repositories{}, err
	}
	repos, err := pickNamed(slices.Collect(maps.Values(stored)), names)
	var result report.Repositories
	for _, repo := range repos {
		if repo.ID == 0 || repo.Head.Lapse.Cause == share.Missing {
			err = errors.Join(err, x.Store.Depart(ctx, repo, repo.Head.Lapse.Since))
		} else {
			err = errors.Join(err, x.Store.Forget(ctx, repo.ID))
		}
		result.Repositories = append(result.Repositories, report.Repository{Name: repo.Label, Folder: repo.Folder, Status: "forgotten"})
	}
	return result, err
}

// Named finds indexed repositories by name, identity or folder. With no names it gives all.
func (x Index) Named(ctx context.Context, names []string) ([]store.Repository, error) {
	all, err := x.Store.Repositories(ctx)
	if err != nil {
		return nil, err
	}
	return pickNamed(all, names)
}

// pickNamed finds repositories by name, identity or folder. With no names it gives all.
func pickNamed(all []store.Repository, names []string) ([]store.Repository, error) {
	if len(all) == 0 {
		return nil, ErrEmpty
	}
	if len(names) == 0 {
		return all, nil
	}
	var found []store.Repository
	for _, name := range names {
		matches := slices.DeleteFunc(slices.Clone(all), func(repo store.Repository) bool { return !isCalled(repo, name) })
		switch len(matches) {
		case 0:
			return nil, fmt.Errorf("no indexed repository is called %q: `blastradius repos` lists them", name)
		case 1:
			found = append(found, matches[0])
		default:
			return nil, fmt.Errorf("%q names both %s and %s: give one of those", name, matches[0].Identity, matches[1].Identity)
		}
	}
	return found, nil
}

func isCalled(repo store.Repository, name string) bool {
	folder, _ := filepath.Abs(name)
	target, _ := filepath.EvalSymlinks(folder)
	return strings.EqualFold(name, repo.Name) || strings.EqualFold(name, repo.Identity) || repo.Folder != "" && (repo.Folder == folder || repo.Folder == target)
}
