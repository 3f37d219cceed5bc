package index

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/blastradius/blastradius/internal/store"
)

func (x Index) goneCheckouts(ctx context.Context) ([]store.Repository, error) {
	folders, foldersErr := x.Store.Folders(ctx)
	gone, err := x.Store.RepositoriesIn(ctx, missingFolders(folders))
	return gone, errors.Join(foldersErr, err)
}

// missingFolders lists a parent once where it holds many of the folders, which is far cheaper than asking for each.
func missingFolders(folders []string) (missing []string) {
	const many = 100
	byParent := map[string][]string{}
	for _, folder := range folders {
		parent, name := filepath.Split(folder)
		byParent[parent] = append(byParent[parent], name)
	}
	for parent, names := range byParent {
		var listed map[string]bool
		if len(names) >= many {
			listed = namesIn(parent)
		}
		for _, name := range names {
			if listed[name] {
				continue
			}
			if _, err := os.Stat(parent + name); err != nil {
				missing = append(missing, parent+name)
			}
		}
	}
	return missing
}

// namesIn is empty for a folder that cannot be listed.
func namesIn(dir string) map[string]bool {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	listed := make(map[string]bool, len(names))
	for _, name := range names {
		listed[name] = true
	}
	return listed
}
