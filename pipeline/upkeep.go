package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ledger"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Resolve reads again what changed in the named repositories, or in all, lockfiles included.
// One whose folder is gone keeps its rows, and is a gap.
func Resolve(ctx context.Context, env Env, names []string) (report.Repositories, error) {
	repos, err := env.named(ctx, names)
	if err != nil {
		return report.Repositories{}, err
	}
	var trees []load.Tree
	var gaps []report.Gap
	for _, repo := range repos {
		if _, err := os.Stat(repo.Folder); err != nil {
			gaps = append(gaps, report.Gap{
				At:     report.Location{Repository: repo.Label},
				Reason: fmt.Sprintf("%s is gone, so its rows are as before: index its new folder, or `forget` it", repo.Folder),
			})
			continue
		}
		tree, _ := env.loader().Walk(ctx, repo.Folder)
		trees = append(trees, tree)
	}
	result, err := env.indexTrees(ctx, trees, IndexRequest{})
	result.Gaps = append(gaps, result.Gaps...)
	return result, err
}

// Forget drops the named repositories from the index.
func Forget(ctx context.Context, env Env, names []string) (report.Repositories, error) {
	repos, err := env.named(ctx, names)
	var result report.Repositories
	for _, repo := range repos {
		err = errors.Join(err, env.Store.Forget(ctx, repo.ID))
		result.Repositories = append(result.Repositories, report.Repository{Name: repo.Label, Folder: repo.Folder, Status: "forgotten"})
	}
	return result, err
}

// named finds repositories by name, identity or folder. With no names it gives all.
func (e Env) named(ctx context.Context, names []string) ([]store.Repository, error) {
	all, err := e.indexed(ctx)
	if err != nil || len(names) == 0 {
		return all, err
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
	return strings.EqualFold(name, repo.Name) || strings.EqualFold(name, repo.Identity) || repo.Folder == folder || repo.Folder == target
}

// ApplyExclusions clears the index of what the user has excluded since it was last opened.
func ApplyExclusions(ctx context.Context, env Env) error {
	mark := env.Config.Exclude.Mark()
	if applied, err := env.Store.ExclusionMark(ctx); err != nil || applied == mark {
		return err
	}
	repos, err := env.Store.Repositories(ctx)
	for _, repo := range repos {
		err = errors.Join(err, env.clearExcluded(ctx, repo))
	}
	if err = errors.Join(err, env.Store.ForgetLookups(ctx, env.Config.Exclude.Artifact), env.Ledger.Forget(env.isExcluded)); err != nil {
		return fmt.Errorf("applying the exclusions: %w", err)
	}
	return env.Store.SetExclusionMark(ctx, mark)
}

func (e Env) isExcluded(expense ledger.Expense) bool {
	return e.Config.Exclude.Repository(expense.Identity, expense.Repository, expense.Folder) || e.Config.Exclude.Paths.MatchPath(expense.File)
}

// clearExcluded marks the files as stale, so the next index also brings back what is no longer excluded.
func (e Env) clearExcluded(ctx context.Context, repo store.Repository) error {
	if e.Config.Exclude.Repository(repo.Identity, repo.Name, repo.Folder) {
		return e.Store.Forget(ctx, repo.ID)
	}
	inputs, inputsErr := e.Store.Inputs(ctx, repo.ID)
	files, err := e.Store.Files(ctx, repo.ID)
	if err := errors.Join(inputsErr, err); err != nil {
		return err
	}
	var kept []dep.File
	var gone []string
	for _, file := range files {
		if e.Config.Exclude.Paths.MatchPath(file.Path) {
			gone = append(gone, file.Path)
			continue
		}
		file.Remove(e.Config.Exclude.Artifact)
		file.Inputs = inputs[file.Path].Stale()
		kept = append(kept, file)
	}
	return e.update(ctx, repo, kept, gone)
}
