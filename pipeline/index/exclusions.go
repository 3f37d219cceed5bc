package index

import (
	"context"
	"errors"
	"fmt"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ledger"
	"github.com/blastradius/blastradius/internal/store"
)

// ClearExcluded clears the index of what the user has excluded since it was last opened.
func (x Index) ClearExcluded(ctx context.Context, expenses ledger.Folder) error {
	mark := x.Loader.Exclude.Mark()
	if applied, err := x.Store.ExclusionMark(ctx); err != nil || applied == mark {
		return err
	}
	repos, err := x.Store.Repositories(ctx)
	for _, repo := range repos {
		err = errors.Join(err, x.clearExcluded(ctx, repo))
	}
	if err = errors.Join(err, x.clearAbsences(ctx), x.clearExcludedImages(ctx), x.Store.ForgetLookups(ctx, x.Loader.Exclude.Artifact), expenses.Forget(x.isExcluded)); err != nil {
		return fmt.Errorf("applying the exclusions: %w", err)
	}
	return x.Store.SetExclusionMark(ctx, mark)
}

func (x Index) isExcluded(expense ledger.Expense) bool {
	return x.Loader.Exclude.Repository(expense.Identity, expense.Repository, expense.Folder) || x.Loader.Exclude.Paths.MatchPath(expense.File)
}

// clearedFor starts the filter of a row that was cleared in place, and that is to be fetched or pulled again.
const clearedFor = "cleared for "

// clearExcluded marks the files as stale, so the next index also brings back what is no longer excluded.
func (x Index) clearExcluded(ctx context.Context, repo store.Repository) error {
	if x.Loader.Exclude.Repository(repo.Identity, repo.Name, repo.Folder) {
		return x.Store.Forget(ctx, repo.ID)
	}
	inputs, inputsErr := x.Store.Inputs(ctx, repo.ID)
	files, err := x.Store.Files(ctx, repo.ID)
	if err := errors.Join(inputsErr, err); err != nil {
		return err
	}
	files, gone := x.withoutExcluded(files)
	for i, file := range files {
		files[i].Inputs = inputs[file.Path].Stale()
	}
	if mark := x.Loader.Exclude.ContentMark(); repo.Folder == "" && (repo.Team != "" || repo.Head.Filter != mark) {
		repo.Head.Filter = clearedFor + mark
	}
	imports, err := x.Store.Imports(ctx, repo.ID)
	if err != nil {
		return err
	}
	change := x.change(repo, files, gone)
	change.Imports = x.withoutExcludedImports(imports)
	return x.Store.Update(ctx, change)
}

func (x Index) withoutExcluded(files []dep.File) (kept []dep.File, gone []string) {
	for _, file := range files {
		if x.Loader.Exclude.Paths.MatchPath(file.Path) {
			gone = append(gone, file.Path)
			continue
		}
		if len(x.Loader.Exclude.Artifacts) > 0 {
			file.Remove(x.Loader.Exclude.Artifact)
		}
		kept = append(kept, file)
	}
	return kept, gone
}

// excludesAny reports whether the user's exclusions would take anything out of the files.
func (x Index) excludesAny(files []dep.File) bool {
	found := false
	for _, file := range files {
		found = found || x.Loader.Exclude.Paths.MatchPath(file.Path)
		file.Remove(func(artifact dep.Artifact) bool {
			found = found || x.Loader.Exclude.Artifact(artifact)
			return false
		})
	}
	return found
}

func (x Index) clearAbsences(ctx context.Context) error {
	absences, err := x.Store.Absences(ctx)
	for _, repo := range absences {
		if x.Loader.Exclude.Repository(repo.Identity, repo.Name, "") {
			err = errors.Join(err, x.Store.ForgetAbsence(ctx, repo.Identity))
		}
	}
	return err
}

// ErrExcluded says that the user wants nothing stored or said about a repository.
var ErrExcluded = errors.New("the repository is excluded")
