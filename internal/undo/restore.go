package undo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// The outcomes of restoring one thing.
const restored, unchanged, beside, movedAside = "restored", "unchanged", "beside", "moved aside"

const separator = string(filepath.Separator)

type restorer struct {
	Store
	report.Saves
	id string
}

// Restore puts a save back. Where newer work has taken a name, the saved version goes beside it.
// Each thing appears whole or not at all, so a restore that was cut off can be repeated.
func (s Store) Restore(ctx context.Context, id string) (report.Saves, error) {
	var contents Contents
	save, err := s.read(id, &contents)
	if err != nil {
		return report.Saves{}, fmt.Errorf("reading the save %s: %w", id, err)
	}
	r := &restorer{Store: s, id: id, Saves: report.Saves{Saves: []report.Save{save}}}
	contents.Files = r.withoutRegisteredWorktrees(contents)
	staged := r.stageGitFolders(contents)
	r.displace(contents.Files)
	r.files(contents.Files)
	for _, folder := range staged {
		r.placeGitFolder(folder)
	}
	for _, history := range contents.Histories {
		r.fail(history.Dir, r.history(ctx, history))
	}
	for _, index := range contents.Indexes {
		r.index(ctx, index)
	}
	if save.Missing != "" {
		r.fail("", errors.New("the save is not complete: "+save.Missing))
	}
	return r.Saves, nil
}

func (r *restorer) fail(name string, err error) {
	if err != nil {
		r.Gaps = append(r.Gaps, report.Gap{At: report.Location{File: name}, Reason: err.Error(), Decisive: true})
	}
}

func (r *restorer) besideOf(path string) string { return path + ".undo-" + r.id }

func (r *restorer) files(files []File) {
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	var locked []File
	moved := map[string]string{}
	for _, file := range files {
		name := file.Path
		if folder, ok := moved[filepath.Dir(name)]; ok {
			file.Path = filepath.Join(folder, filepath.Base(name))
		}
		path, outcome, err := r.file(file)
		r.fail(name, err)
		switch {
		case err != nil:
		case file.Mode.IsDir():
			moved[name], file.Path = path, path
			if isUnlocked(file) {
				locked = append(locked, file)
			}
		case path != name:
			r.Restored = append(r.Restored, report.Restored{Name: name, Outcome: beside, As: path})
		case !strings.Contains(filepath.ToSlash(name), "/.git/") && !strings.Contains(name, ".git.undo-"):
			r.Restored = append(r.Restored, report.Restored{Name: name, Outcome: outcome})
		}
	}
	for _, folder := range slices.Backward(locked) {
		r.fail(folder.Path, os.Chmod(folder.Path, folder.Mode))
	}
}
