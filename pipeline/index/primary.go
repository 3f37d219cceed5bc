package index

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// splitCopies keeps the primary checkout of each repository.
func splitCopies(trees []load.Tree) (primaries []load.Tree, copies []report.Repository) {
	folders := load.Primaries(trees)
	for _, tree := range trees {
		if folder := folders[tree.Identity.Key]; folder == tree.Dir {
			primaries = append(primaries, tree)
		} else {
			copies = append(copies, skippedCopy(tree, folder))
		}
	}
	slices.SortFunc(primaries, func(a, b load.Tree) int { return strings.Compare(a.Identity.Key, b.Identity.Key) })
	return primaries, copies
}

func skippedCopy(tree load.Tree, primary string) report.Repository {
	return report.Repository{Name: tree.Identity.Name, Folder: tree.Dir, Status: "skipped: a copy of " + primary}
}

// Claim returns the tree's row. Its Folder is another one if that is still the repository's primary checkout.
// A row that this folder left under an earlier identity, before it had this remote, is dropped.
func (x Index) Claim(ctx context.Context, tree load.Tree, dryRun bool) (store.Repository, error) {
	claimed := store.Repository{Identity: tree.Identity.Key, Name: tree.Identity.Name, Folder: tree.Dir}
	rows, err := x.Store.RepositoriesAt(ctx, tree.Identity.Key, tree.Dir)
	for _, row := range rows {
		switch {
		case row.Identity != tree.Identity.Key && !dryRun:
			err = errors.Join(err, x.Store.Forget(ctx, row.ID))
		case row.Identity != tree.Identity.Key:
		case row.Folder == tree.Dir || holdsPrimacy(row, tree):
			claimed = row
		default:
			claimed.ID, claimed.Divergence = row.ID, row.Divergence
			if row.Head.HasFacts() && !row.Head.IsUnpushed() {
				claimed.Divergence = store.Divergence{Newer: row.Head.Commit, NewerAt: row.Head.CommittedAt.Unix()}
			}
		}
	}
	return claimed, err
}

func holdsPrimacy(row store.Repository, rival load.Tree) bool {
	checkout, ok := checkoutOf(row)
	return ok && (rival.Identity.Copy || !checkout.Identity().Copy)
}

// checkoutOf finds a row's own checkout. While that is there, it wins over any shared copy.
func checkoutOf(row store.Repository) (git.Checkout, bool) {
	checkout, ok := git.At(row.Folder)
	return checkout, ok && checkout.Identity().Key == row.Identity
}
