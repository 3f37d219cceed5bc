package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/internal/text"
)

// ErrNoEcosystem says that a folder holds no records to import.
var ErrNoEcosystem = errors.New("it has no folder with the name of an ecosystem")

// Import loads a folder in the layout of OSV's bulk download: <ecosystem>/all.zip, <ecosystem>/<id>.json, or both.
// An ecosystem that fails keeps what it had, and the others are loaded and returned beside the error.
func Import(ctx context.Context, db *store.Store, folder fs.FS) ([]Loaded, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	var types []ecosystem.Type
	dirs := map[ecosystem.Type]string{}
	for _, t := range ecosystem.Covered() {
		if i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return namesEcosystem(entry.Name(), t) }); i >= 0 {
			types, dirs[t] = append(types, t), entries[i].Name()
		}
	}
	if len(types) == 0 {
		return nil, fmt.Errorf("%w (%s): give the folder that holds npm/all.zip or the like", ErrNoEcosystem, ecosystem.OSVNames())
	}
	return loadEach(ctx, db, types, func(t ecosystem.Type) error { return importFolder(ctx, db, t, folder, dirs[t]) })
}

// namesEcosystem accepts GitHub%20Actions, which is how some download tools save it.
func namesEcosystem(dir string, t ecosystem.Type) bool {
	name, _ := url.PathUnescape(dir)
	return name != "" && strings.EqualFold(name, t.OSV())
}

func importFolder(ctx context.Context, db *store.Store, t ecosystem.Type, folder fs.FS, dir string) error {
	files, err := looseFiles(folder, dir)
	if err != nil {
		return err
	}
	archive, err := folder.Open(path.Join(dir, archiveName))
	if errors.Is(err, fs.ErrNotExist) {
		return importFiles(ctx, db, t, files, false)
	}
	if err != nil {
		return err
	}
	defer archive.Close()
	archived, err := archiveFiles(archive)
	if err != nil {
		return err
	}
	return importFiles(ctx, db, t, append(archived, files...), true)
}

func looseFiles(folder fs.FS, dir string) ([]recordFile, error) {
	entries, err := fs.ReadDir(folder, dir)
	var files []recordFile
	for _, entry := range entries {
		if name := entry.Name(); isRecord(name) {
			files = append(files, recordFile{name, func() (io.ReadCloser, error) {
				content, err := text.Read(folder, path.Join(dir, name))
				return io.NopCloser(strings.NewReader(content)), err
			}})
		}
	}
	return files, err
}

// importFiles lets only an archive stand for the whole ecosystem. Loose records,
// or data older than the store's, add to what is there and leave its coverage and age alone.
func importFiles(ctx context.Context, db *store.Store, t ecosystem.Type, files []recordFile, archive bool) error {
	return withSnapshot(ctx, db, t, files, func(data snapshot) error {
		before, err := db.Bulk(ctx, t)
		if err != nil {
			return err
		}
		var bulk *store.Bulk
		if archive && !data.newest.Before(before.AsOf) {
			bulk = &store.Bulk{AsOf: data.newest, Newest: data.newest, Reader: advisory.ReaderVersion}
		}
		return data.Commit(ctx, bulk, data.newest)
	})
}
