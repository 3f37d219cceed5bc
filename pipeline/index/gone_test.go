package index

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestMissingFoldersAmongFewAndMany(t *testing.T) {
	for _, size := range []int{3, 150} {
		parent := t.TempDir()
		var folders []string
		for i := range size {
			folders = append(folders, filepath.Join(parent, fmt.Sprint("repository-", i)))
		}
		for _, folder := range folders[1:] {
			if err := os.Mkdir(folder, 0o700); err != nil {
				t.Fatal(err)
			}
		}
		if got := missingFolders(folders); !slices.Equal(got, folders[:1]) {
			t.Errorf("of %d, got %v", size, got)
		}
	}
}
