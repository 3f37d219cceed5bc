package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/formats"
)

func (x Index) recipe() share.Recipe {
	return share.Recipe{Readers: formats.Generation, Filter: x.Loader.Exclude.ContentMark()}
}

// byIdentity gives the indexed repositories, and those that are known of and were never read.
func (x Index) byIdentity(ctx context.Context) (map[string]store.Repository, error) {
	repos, reposErr := x.Store.Repositories(ctx)
	unread, err := x.neverRead(ctx)
	stored := make(map[string]store.Repository, len(repos))
	for _, repo := range slices.Concat(unread, repos) {
		stored[repo.Identity] = repo
	}
	return stored, cmp.Or(reposErr, err)
}

func (x Index) neverRead(ctx context.Context) ([]store.Repository, error) {
	absences, err := x.Store.Absences(ctx)
	return slices.DeleteFunc(absences, func(repo store.Repository) bool { return repo.Head.IsGone() }), err
}

// put records the head of a repository with no checkout, whether or not it has rows.
func (x Index) put(ctx context.Context, repo store.Repository) error {
	if !repo.Head.HasFacts() {
		return x.Store.PutAbsences(ctx, repo)
	}
	return x.Store.Put(ctx, repo)
}

// drop removes a repository from this index alone, whether or not it has rows.
func (x Index) drop(ctx context.Context, repo store.Repository) error {
	if repo.ID == 0 {
		return x.Store.ForgetAbsence(ctx, repo.Identity)
	}
	return x.Store.Forget(ctx, repo.ID)
}

// replace makes a snapshot all that the index holds of a repository.
func (x Index) replace(ctx context.Context, repo store.Repository, snapshot share.Snapshot) error {
	change := x.change(repo, snapshot.Files, nil)
	change.Whole, change.Imports = true, snapshot.Imports
	return x.Store.Update(ctx, change)
}
