package load

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
)

func (t *Tree) skip(path string, gap dep.Gap) {
	t.Skipped = append(t.Skipped, dep.File{
		Path:   filepath.ToSlash(filepath.Clean(path)),
		Facts:  dep.Facts{Gaps: []dep.Gap{gap}},
		Inputs: dep.Inputs{Format: string(gap.Kind) + ": " + gap.Reason},
	})
}

// Committable leaves out the lockfiles that git ignores, and names them. No commit has one to compare with.
func (t Tree) Committable() Tree {
	t.Paths = slices.DeleteFunc(slices.Clone(t.Paths), func(path string) bool { return slices.Contains(t.Untracked, path) })
	t.Skipped = slices.Clone(t.Skipped)
	for _, path := range t.Untracked {
		t.skip(path, dep.Gap{Kind: report.GapSkipped, Reason: "git ignores this lockfile, so it is not compared: check without --base, or commit it"})
	}
	t.Untracked = nil
	return t
}

// skipLinkToOutside names a link to a folder that lies outside the tree. One inside is read where it lies.
func (w *walker) skipLinkToOutside(path string) {
	target, err := filepath.EvalSymlinks(filepath.Join(w.Dir, path))
	if err != nil {
		return
	}
	info, err := os.Stat(target)
	if err != nil || !info.IsDir() {
		return
	}
	if inTree, _ := filepath.Rel(w.Dir, target); !filepath.IsLocal(inTree) {
		w.skip(path, dep.Gap{Kind: report.GapSkipped, Reason: "a link to a folder outside is not followed: name the folder to examine it"})
	}
}

func (w *walker) skipAbsentSubmodules(checkout git.Checkout) {
	for _, path := range checkout.Submodules() {
		entries, err := os.ReadDir(filepath.Join(w.Dir, path))
		if err == nil && len(entries) == 0 {
			w.skip(path, dep.Gap{Kind: report.GapSkipped, Reason: "a submodule that is not checked out is not examined"})
		}
	}
}

func (w *walker) skipOutsideSparse(ctx context.Context, checkout git.Checkout) {
	paths, err := checkout.OutsideSparse(ctx)
	if err != nil {
		w.skip(".", dep.Gap{Kind: report.GapSkipped, Reason: "what the sparse checkout leaves out is not known: " + err.Error(), Decisive: true})
	}
	const reason = "lies outside the sparse checkout: run `git sparse-checkout disable`, or exclude it"
	for _, path := range w.Select(paths) {
		if _, isPresent := slices.BinarySearch(w.Paths, path); isPresent {
			continue
		}
		format, _ := w.format(path)
		w.skip(path, dep.Gap{Kind: report.GapSkipped, Types: format.Types, Reason: reason, Decisive: dep.HasAdvisories(format.Types)})
	}
}

// unknownFile is the gap of a file that the user asked about, and in which no reader finds anything.
func unknownFile() dep.Gap {
	const reason = "no reader knows this file: docs/formats.md lists those that are read"
	return dep.Gap{Kind: report.GapUnsupported, Reason: reason, Decisive: true}
}
