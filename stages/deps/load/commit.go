package load

import (
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
)

// Commit reads a commit. What the work tree skips is skipped here too, lest its findings hide new ones elsewhere.
func (l Loader) Commit(ctx context.Context, checkout git.Checkout, commit string, skipped ...dep.File) ([]dep.File, error) {
	snapshot, err := checkout.Snapshot(ctx, commit)
	if err != nil {
		return nil, err
	}
	skipped = slices.DeleteFunc(slices.Clone(skipped), func(file dep.File) bool { return file.Gaps[0].Kind != report.GapSkipped })
	isSkipped := map[string]bool{}
	for _, file := range skipped {
		isSkipped[file.Path] = true
	}
	paths := slices.DeleteFunc(l.Select(snapshot.Paths()), func(path string) bool { return isSkipped[path] })
	submodules := slices.DeleteFunc(Submodules(snapshot.Submodules()), func(file dep.File) bool { return isSkipped[file.Path] })
	files := l.Files(snapshot, paths, append(skipped, submodules...), nil).Read
	return files, snapshot.Close()
}
