package undo

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
)

// The outcomes of restoring one thing.
const restored, unchanged, beside = "restored", "unchanged", "beside"

type restorer struct {
	Store
	report.Saves
	id string
}

// Restore puts a save back. Where newer work has taken a name, the saved version goes beside it.
func (s Store) Restore(ctx context.Context, id string) (report.Saves, error) {
	var contents Contents
	save, err := s.read(id, &contents)
	if err != nil {
		return report.Saves{}, fmt.Errorf("reading the save %s: %w", id, err)
	}
	r := &restorer{Store: s, id: id, Saves: report.Saves{Saves: []report.Save{save}}}
	r.files(r.apartFromNewRepositories(contents))
	for _, history := range contents.Histories {
		r.fail(history.Dir, r.history(ctx, history))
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

func (r *restorer) apartFromNewRepositories(contents Contents) []File {
	for _, folder := range contents.GitFolders {
		inside := func(file File) bool {
			return strings.HasPrefix(file.Path+string(filepath.Separator), folder+string(filepath.Separator))
		}
		_, err := os.Lstat(folder)
		if err != nil || !slices.ContainsFunc(contents.Files, func(file File) bool { return inside(file) && !r.isAt(file, file.Path) }) {
			continue
		}
		r.Restored = append(r.Restored, report.Restored{Name: folder, Outcome: beside, As: r.besideOf(folder)})
		for i, file := range contents.Files {
			if inside(file) {
				contents.Files[i].Path = r.besideOf(folder) + strings.TrimPrefix(file.Path, folder)
			}
		}
	}
	return contents.Files
}

func (r *restorer) files(files []File) {
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	var made []File
	moved := map[string]string{}
	for _, file := range files {
		name := file.Path
		if folder, ok := moved[filepath.Dir(name)]; ok {
			file.Path = filepath.Join(folder, filepath.Base(name))
		}
		path, outcome, err := r.file(file)
		switch r.fail(name, err); {
		case err != nil:
		case file.Mode.IsDir():
			if moved[name], file.Path = path, path; outcome != unchanged {
				made = append(made, file)
			}
		case path != name:
			r.Restored = append(r.Restored, report.Restored{Name: name, Outcome: beside, As: path})
		case !strings.Contains(filepath.ToSlash(name), "/.git/") && !strings.Contains(name, ".git.undo-"):
			r.Restored = append(r.Restored, report.Restored{Name: name, Outcome: outcome})
		}
	}
	for _, folder := range slices.Backward(made) {
		r.fail(folder.Path, os.Chmod(folder.Path, folder.Mode))
	}
}

func (r *restorer) file(file File) (path, outcome string, err error) {
	for path = file.Path; !r.isAt(file, path); path = r.besideOf(path) {
		if _, err := os.Lstat(path); err != nil || path == file.Path && isLeftover(file) {
			return path, restored, r.write(file, path)
		}
	}
	return path, unchanged, nil
}

// isLeftover reports whether a path holds nothing but what the command put there.
func isLeftover(file File) bool {
	info, err := os.Lstat(file.Path)
	if err != nil || file.Mode.IsDir() {
		return false
	}
	content, err := os.Readlink(file.Path)
	if info.Mode().IsRegular() && (file.After != "" || info.Size() == 0) {
		var raw []byte
		raw, err = os.ReadFile(file.Path)
		content = string(raw)
	}
	return err == nil && (content == "" || slices.Contains([]string{
		git.BlobID(content, file.After), git.BlobID(strings.ReplaceAll(content, "\r\n", "\n"), file.After),
	}, file.After))
}

func (r *restorer) isAt(file File, path string) bool {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().Type() != file.Mode.Type() {
		return false
	}
	if !file.Mode.IsRegular() {
		target, _ := os.Readlink(path) // A folder has none.
		return target == file.Target
	}
	hash := sha256.New()
	return info.Size() == file.Size && copyFile(hash, path) == nil && hex.EncodeToString(hash.Sum(nil)) == file.Object
}

// write renames a finished file into place, so that it follows no link and leaves no half.
func (r *restorer) write(file File, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if file.Mode.IsDir() {
		return os.Mkdir(path, 0o700)
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".undo")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	if file.Mode.IsRegular() {
		err = errors.Join(copyFile(temporary, r.object(file.Object)), temporary.Chmod(file.Mode), temporary.Close())
	} else {
		err = errors.Join(temporary.Close(), os.Remove(temporary.Name()), os.Symlink(file.Target, temporary.Name()))
	}
	if err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
