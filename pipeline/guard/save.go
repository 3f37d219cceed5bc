package guard

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/internal/undo"
	"github.com/blastradius/blastradius/stages/command/measure"
)

// save keeps what a command would destroy, if any of it could not be had again. It is nil when there is nothing of that kind.
func (g Guard) save(ctx context.Context, r Request, seen examination) *report.Save {
	const tooMany = 10000
	first, _, _ := strings.Cut(r.Line, "\n")
	save := report.Save{Command: strings.Trim(quoted(first), "`"), Dir: r.Dir, At: g.Now, Missing: seen.whyIncomplete()}
	atRisk, skipped := g.filesAtRisk(ctx, r, seen)
	save.Missing = cmp.Or(save.Missing, skipped)
	wanted := undo.Contents{
		Files:     withoutRepeatedPaths(slices.Concat(databasesToSave(seen), filesToSave(seen), atRisk)),
		Histories: historiesToSave(seen), GitFolders: seen.GitFolders,
	}
	if len(wanted.Histories) == 0 && !seen.Loses() && !slices.ContainsFunc(wanted.Files, func(file undo.File) bool { return !file.Spare }) {
		if seen.whyIncomplete() == "" {
			return nil
		}
		return &save
	}
	limit := 20 * time.Second
	if r.Imminent && (seen.Partial || len(wanted.Files) > tooMany || len(atRisk) > 0 && !seen.harms()) {
		limit = 300 * time.Millisecond // A precaution, or a save that could not be complete, is not worth a long wait.
	} else if r.Imminent {
		limit = 1500 * time.Millisecond
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	wanted.Indexes = indexesToSave(ctx, seen)
	addWorktreeFolders(&wanted, seen)
	save = g.saves().Save(ctx, save, wanted)
	if store, err := filepath.Abs(g.Home.Undo()); err == nil && save.ID != "" && seen.world.Deletes(store) {
		save.ID, save.Missing = "", "the command deletes the saves too"
	}
	return &save
}

// whyIncomplete says why the command may destroy more than was found; empty when it cannot.
func (e examination) whyIncomplete() string {
	switch {
	case e.Partial:
		return "there was no time to list all of the files"
	case slices.ContainsFunc(e.world.Hazards, func(hazard world.Hazard) bool { return hazard.Rule == report.RuleUnknownTarget }):
		return "not all that it destroys is known"
	}
	return ""
}

func withoutRepeatedPaths(files []undo.File) []undo.File {
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file undo.File) bool {
		repeated := seen[file.Path]
		seen[file.Path] = true
		return repeated
	})
}

// filesToSave puts what is lost first, and small before large.
func filesToSave(seen examination) (files []undo.File) {
	victims := slices.DeleteFunc(slices.Clone(seen.Files), func(file *measure.File) bool { return file.Fate == measure.Rebuildable || file.Staged != "" })
	slices.SortStableFunc(victims, func(a, b *measure.File) int {
		return cmp.Or(cmp.Compare(a.Fate, b.Fate), cmp.Compare(a.Size>>20, b.Size>>20))
	})
	for _, victim := range victims {
		file := undo.File{Path: victim.Path, Spare: victim.Fate >= measure.Kept, Displaces: victim.Step.Rewrites}
		if world.Known(victim.After) {
			file.After = victim.After
		}
		files = append(files, file)
		// Restoring this file overwrites the one that was moved onto it, so that one must go back too.
		if moved := seen.world.Find(victim.Path); moved.IsFile() && moved.Origin != "" && seen.world.Find(moved.Origin) == nil {
			files = append(files, undo.File{Path: moved.Origin, Spare: file.Spare})
		}
	}
	return files
}

func databasesToSave(seen examination) (files []undo.File) {
	for _, path := range seen.world.Databases {
		files = append(files, undo.File{Path: path, Displaces: true, Database: true})
		for _, ending := range undo.Journals() {
			if ending != "-shm" && fileExists(path+ending) {
				files = append(files, undo.File{Path: path + ending})
			}
		}
	}
	return files
}

// indexesToSave lists the staged changes that the line discards. Content is saved only where git would lose it.
func indexesToSave(ctx context.Context, seen examination) (indexes []undo.Index) {
	lost := map[string]*measure.File{}
	for _, file := range seen.Files {
		if file.Fate < measure.Internal {
			lost[file.Blob()] = file
		}
	}
	byTree := map[*world.Worktree][]measure.StagedChange{}
	for _, change := range seen.StagedChanges {
		byTree[change.Tree] = append(byTree[change.Tree], change)
	}
	for _, tree := range slices.SortedFunc(maps.Keys(byTree), func(a, b *world.Worktree) int { return strings.Compare(a.Own.Dir, b.Own.Dir) }) {
		var onlyInGit []string
		for _, change := range byTree[tree] {
			if file := lost[change.Blob]; file != nil && file.Staged != "" {
				onlyInGit = append(onlyInGit, change.Blob)
			}
		}
		blobs, index := tree.Blobs(ctx, onlyInGit...), undo.Index{Dir: tree.Own.Dir}
		for _, change := range byTree[tree] {
			entry := undo.Entry{Mode: change.Mode, Blob: change.Blob, Content: undo.File{Path: change.Path, Displaces: change.Step.Rewrites}}
			if after := seen.world.ID(tree.Index()[change.Path]); world.Known(after) {
				entry.Content.After = after
			}
			if content, ok := blobs[change.Blob]; ok {
				entry.Content.Staged = &content
			} else if file := lost[change.Blob]; file != nil {
				entry.Source = file.Path
			}
			index.Entries = append(index.Entries, entry)
		}
		indexes = append(indexes, index)
	}
	return indexes
}

// addWorktreeFolders adds the git folder of each linked worktree that goes. Without it, the restored files are no checkout.
func addWorktreeFolders(wanted *undo.Contents, seen examination) {
	for _, tree := range seen.Worktrees {
		wanted.GitFolders = append(wanted.GitFolders, tree.Own.GitDir)
		_ = filepath.WalkDir(tree.Own.GitDir, func(path string, _ fs.DirEntry, _ error) error { // Saving reports what cannot be read.
			wanted.Files = append(wanted.Files, undo.File{Path: path})
			return nil
		})
	}
	if len(seen.Worktrees) > 0 {
		wanted.Files = withoutRepeatedPaths(wanted.Files)
	}
}

func historiesToSave(seen examination) (histories []undo.History) {
	for _, repo := range seen.world.Repos() {
		history := undo.History{Dir: strings.TrimSuffix(repo.Checkout.CommonDir, string(filepath.Separator)+".git"), Checkout: repo.Checkout}
		for _, ref := range seen.Refs {
			neededByWorktree := seen.Loses() && slices.ContainsFunc(seen.Worktrees, func(tree *world.Worktree) bool { return tree.Head == ref.Ref })
			if ref.Repo == repo && (len(ref.Commits) > 0 || neededByWorktree) {
				history.Refs = append(history.Refs, undo.Ref{Name: ref.Ref, Object: objectOf(ref), Subject: ref.Subject})
				history.Kept = ref.Kept
			}
		}
		if history.Refs != nil {
			histories = append(histories, history)
		}
	}
	return histories
}

// objectOf is the real tip, or the annotated tag that names it.
func objectOf(ref measure.Ref) string {
	for _, existing := range ref.Repo.RealRefs() {
		if existing.Name == ref.Ref && existing.Commit == ref.ID {
			return existing.Object
		}
	}
	if len(ref.Commits) == 0 {
		return ref.ID
	}
	return ref.Commits[0].ID
}
