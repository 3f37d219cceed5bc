package load

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// Submodules gives the skipped files that stand for the submodules of a commit, for Files to take as they are.
func Submodules(paths []string) []dep.File {
	var tree Tree
	for _, path := range paths {
		tree.skip(path, dep.Gap{Kind: report.GapSkipped, Reason: "a submodule is not examined with its parent: index its own repository"})
	}
	return tree.Skipped
}
