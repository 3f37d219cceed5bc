package pipeline

import (
	"context"
	"errors"
	"fmt"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ledger"
	"github.com/blastradius/blastradius/internal/store"
)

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
	if err = errors.Join(err, env.clearAbsences(ctx), env.Store.ForgetLookups(ctx, env.Config.Exclude.Artifact), env.Ledger.Forget(env.isExcluded)); err != nil {
		return fmt.Errorf("applying the exclusions: %w", err)
	}
	return env.Store.SetExclusionMark(ctx, mark)
}

func (e Env) isExcluded(expense ledger.Expense) bool {
	return e.Config.Exclude.Repository(expense.Identity, expense.Repository, expense.Folder) || e.Config.Exclude.Paths.MatchPath(expense.File)
}

// clearedFor starts the filter of a row that was cleared in place, and that is to be fetched or pulled again.
const clearedFor = "cleared for "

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
	files, gone := e.withoutExcluded(files)
	for i, file := range files {
		files[i].Inputs = inputs[file.Path].Stale()
	}
	if mark := e.Config.Exclude.ContentMark(); repo.Folder == "" && (repo.Team != "" || repo.Head.Filter != mark) {
		repo.Head.Filter = clearedFor + mark
	}
	return e.update(ctx, repo, files, gone)
}

func (e Env) withoutExcluded(files []dep.File) (kept []dep.File, gone []string) {
	for _, file := range files {
		if e.Config.Exclude.Paths.MatchPath(file.Path) {
			gone = append(gone, file.Path)
			continue
		}
		if len(e.Config.Exclude.Artifacts) > 0 {
			file.Remove(e.Config.Exclude.Artifact)
		}
		kept = append(kept, file)
	}
	return kept, gone
}

// excludesAny reports whether the user's exclusions would take anything out of the files.
func (e Env) excludesAny(files []dep.File) bool {
	found := false
	for _, file := range files {
		found = found || e.Config.Exclude.Paths.MatchPath(file.Path)
		file.Remove(func(artifact dep.Artifact) bool {
			found = found || e.Config.Exclude.Artifact(artifact)
			return false
		})
	}
	return found
}

func (e Env) clearAbsences(ctx context.Context) error {
	absences, err := e.Store.Absences(ctx)
	for _, repo := range absences {
		if e.Config.Exclude.Repository(repo.Identity, repo.Name, "") {
			err = errors.Join(err, e.Store.ForgetAbsence(ctx, repo.Identity))
		}
	}
	return err
}
