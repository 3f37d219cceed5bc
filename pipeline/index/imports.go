package index

import (
	"context"
	"errors"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Importers gives the imports of an indexed repository. A checkout's are read from disk, so indexing it reads no source.
// Any other repository's were stored when it was indexed, and the query does not narrow those.
func (x Index) Importers(ctx context.Context, repo store.Repository, query load.ImportQuery) ([]source.Importer, error) {
	if repo.Folder != "" {
		return x.Loader.ImportersOnDisk(ctx, repo.Folder, query)
	}
	packed, err := x.Store.Imports(ctx, repo.ID)
	if err != nil {
		return nil, err
	}
	if packed == nil {
		return nil, errors.New("it was indexed before imports were kept: " + refreshHint(repo))
	}
	return source.UnpackImporters(packed)
}

// readClone reads a remote's dependency files, and then, with a second request, the source that may import its dependencies.
func (x Index) readClone(clone share.Clone, withImports bool) (snapshot share.Snapshot, err error) {
	paths := x.Loader.Select(clone.Paths())
	if err := clone.Download(paths); err != nil {
		return snapshot, err
	}
	snapshot.Files = x.Loader.Files(clone, paths, load.Submodules(clone.Submodules()), nil).Read
	if !withImports {
		return snapshot, nil
	}
	if err := clone.Download(x.Loader.SourcePaths(clone.Paths(), load.QueryOf(snapshot.Files))); err != nil {
		return snapshot, err
	}
	snapshot.Imports, err = source.PackImporters(x.Loader.AllImporters(clone, clone.Paths(), snapshot.Files))
	return snapshot, err
}

// readCommit reads what a checkout shares with the team.
func (x Index) readCommit(ctx context.Context, checkout git.Checkout, commit string) (snapshot share.Snapshot, err error) {
	snapshot.Files, err = x.Loader.Commit(ctx, checkout, commit)
	if err != nil {
		return snapshot, err
	}
	if len(load.QueryOf(snapshot.Files).Mentions) == 0 {
		snapshot.Imports, err = source.PackImporters(nil)
		return snapshot, err
	}
	files, err := checkout.Files(ctx, commit)
	if err != nil {
		return snapshot, err
	}
	snapshot.Imports, err = source.PackImporters(x.Loader.AllImporters(files, files.Paths, snapshot.Files))
	return snapshot, errors.Join(err, files.Close())
}

// readStored gives the snapshot of a repository that has no checkout.
func (x Index) readStored(ctx context.Context, repo store.Repository) (share.Snapshot, error) {
	files, filesErr := x.Store.Files(ctx, repo.ID)
	imports, err := x.Store.Imports(ctx, repo.ID)
	return share.Snapshot{Files: files, Imports: imports}, errors.Join(filesErr, err)
}

// withoutExcludedImports applies the user's exclusions to packed importers. What cannot be unpacked is nil, and so a gap later.
func (x Index) withoutExcludedImports(packed []byte) []byte {
	if packed == nil || x.Loader.Exclude.ContentMark() == "" {
		return packed
	}
	importers, err := source.UnpackImporters(packed)
	if err != nil {
		return nil
	}
	packed, err = source.PackImporters(x.Loader.WithoutExcluded(importers))
	if err != nil {
		return nil
	}
	return packed
}

// excludesImports reports whether the user's exclusions would take anything out of packed importers.
func (x Index) excludesImports(packed []byte) bool {
	count := func(importers []source.Importer) (imports int) {
		for _, importer := range importers {
			imports += 1 + len(importer.Imports)
		}
		return imports
	}
	importers, _ := source.UnpackImporters(packed) // What cannot be read is no loss.
	all := count(importers)
	return count(x.Loader.WithoutExcluded(importers)) < all
}
