package guard

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/internal/undo"
	"github.com/blastradius/blastradius/stages/command/measure"
)

func (g Guard) saves() undo.Store {
	return undo.Store{Dir: g.Home.Undo(), Cap: g.Settings.UndoMegabytes * 1e6}
}

// save keeps what a command would take, if any of it could not be had again. It is nil when there is nothing of that kind.
func (g Guard) save(ctx context.Context, r Request, seen examination) *report.Save {
	const multitude = 10000
	first, _, _ := strings.Cut(r.Line, "\n")
	save := report.Save{Command: strings.Trim(quoted(first), "`"), Dir: r.Dir, At: g.Now, Missing: seen.unreached()}
	wanted := undo.Contents{Files: filesToSave(ctx, seen), Histories: historiesToSave(seen), GitFolders: seen.GitFolders}
	if len(wanted.Histories) == 0 && !slices.ContainsFunc(wanted.Files, func(file undo.File) bool { return !file.Spare }) {
		if save.Missing == "" {
			return nil
		}
		return &save
	}
	limit := 20 * time.Second
	if r.Imminent && (seen.Partial || len(wanted.Files) > multitude) {
		limit = 300 * time.Millisecond // They could not all be saved in time, so the answer does not wait.
	} else if r.Imminent {
		limit = 1500 * time.Millisecond
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	save = g.saves().Save(ctx, save, wanted)
	if store, err := filepath.Abs(g.Home.Undo()); err == nil && save.ID != "" && seen.world.Deletes(store) {
		save.ID, save.Missing = "", "the command deletes the saves too"
	}
	return &save
}

// unreached says why more may go than was found; empty when nothing more can.
func (e examination) unreached() string {
	switch {
	case e.Partial:
		return "there was no time to reach all of it"
	case slices.ContainsFunc(e.world.Hazards, func(hazard world.Hazard) bool { return hazard.Rule == report.RuleUnknownTarget }):
		return "not all that it destroys is known"
	}
	return ""
}

// filesToSave puts what is lost first, and small before large.
func filesToSave(ctx context.Context, seen examination) (files []undo.File) {
	victims := slices.DeleteFunc(slices.Clone(seen.Files), func(file *measure.File) bool { return file.Fate == measure.Rebuildable })
	slices.SortStableFunc(victims, func(a, b *measure.File) int {
		return cmp.Or(cmp.Compare(a.Fate, b.Fate), cmp.Compare(a.Size>>20, b.Size>>20))
	})
	staged := stagedContents(ctx, victims)
	for _, victim := range victims {
		file := undo.File{Path: victim.Path, Spare: victim.Fate == measure.Kept}
		if world.Known(victim.After) {
			file.After = victim.After
		}
		if content, ok := staged[victim.Staged]; ok {
			if file.Staged, file.Mode = &content, 0o600; fileExists(file.Path) {
				file.Path += ".staged"
			}
		} else if victim.Staged != "" {
			file.Path = ""
		}
		files = append(files, file)
	}
	return files
}

func fileExists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func stagedContents(ctx context.Context, victims []*measure.File) map[string]string {
	ids, contents := map[*world.Repo][]string{}, map[string]string{}
	for _, victim := range victims {
		if victim.Staged != "" {
			ids[victim.Tree.Repo] = append(ids[victim.Tree.Repo], victim.Staged)
		}
	}
	for repo, blobs := range ids {
		maps.Copy(contents, repo.Blobs(ctx, blobs...)) // What is not read is reported as left out.
	}
	return contents
}

func historiesToSave(seen examination) (histories []undo.History) {
	for _, repo := range seen.world.Repos() {
		history := undo.History{Dir: strings.TrimSuffix(repo.Checkout.CommonDir, string(filepath.Separator)+".git"), Checkout: repo.Checkout}
		for _, ref := range seen.Refs {
			if ref.Repo == repo && len(ref.Commits) > 0 {
				history.Refs, history.Kept = append(history.Refs, undo.Ref{Name: ref.Ref, Object: objectOf(ref), Subject: ref.Subject}), ref.Kept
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
	return ref.Commits[0].ID
}

// Undo lists the saves or, given the start of an id or "last", restores one.
func (g Guard) Undo(ctx context.Context, id string) (report.Saves, error) {
	store := g.saves()
	saves, err := store.List(g.Now)
	if id == "" || err != nil {
		return report.Saves{Saves: saves}, err
	}
	if id == "last" && len(saves) > 0 {
		id = saves[0].ID
	}
	if saves = slices.DeleteFunc(saves, func(save report.Save) bool { return !strings.HasPrefix(save.ID, id) }); len(saves) != 1 {
		return report.Saves{}, fmt.Errorf("%q names %s: `blastradius undo` lists them", id, report.Count(len(saves), "save", "saves"))
	}
	return store.Restore(ctx, saves[0].ID)
}

// ExpireSaves removes what is past its time, so that no secret outlives it for want of a later save.
func (g Guard) ExpireSaves() error {
	_, err := g.saves().List(g.Now)
	return err
}
