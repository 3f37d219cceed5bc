package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/gcfg"
)

// OutsideSparse lists the committed files that a sparse checkout leaves out. For any other checkout it starts no process.
func (c Checkout) OutsideSparse(ctx context.Context) ([]string, error) {
	if _, err := os.Stat(filepath.Join(c.GitDir, "info", "sparse-checkout")); os.IsNotExist(err) {
		return nil, nil
	}
	tagged, err := c.records(ctx, "ls-files", "-z", "-t")
	var paths []string
	for _, entry := range tagged {
		if path, isLeftOut := strings.CutPrefix(entry, "S "); isLeftOut {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// Submodules lists the folders that .gitmodules names, checked out or not.
func (c Checkout) Submodules() []string {
	var paths []string
	visit := func(_, _, key, value string, _ bool) error {
		if strings.EqualFold(key, "path") && filepath.IsLocal(value) {
			paths = append(paths, value)
		}
		return nil
	}
	// A line that cannot be parsed ends the list, as it does for git.
	_ = gcfg.ReadWithCallback(strings.NewReader(readSmall(c.Dir, ".gitmodules")), visit)
	return paths
}
