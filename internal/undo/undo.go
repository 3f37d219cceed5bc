// Package undo keeps what a command is about to destroy, outside the repository and private to the user, and puts it back.
package undo

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
)

// Life is how long a save is kept.
const Life = 7 * 24 * time.Hour

// Store is a folder of saves, and of their contents by hash.
type Store struct {
	Dir string
	// Cap bounds the bytes of all saves together. The oldest make room.
	Cap int64
}

// File is a file, link or folder to keep.
type File struct {
	Path string `json:"path"`
	// After is git's name for what the command leaves at the path, which is then no newer work.
	After string `json:"after,omitempty"`
	// Staged is the content when it is a version from git's index, and not the file's.
	Staged *string `json:"-"`
	// Spare marks what could be had elsewhere, so that a save is complete without it.
	Spare bool `json:"-"`

	Mode   fs.FileMode `json:"mode"`
	Object string      `json:"object,omitempty"`
	Size   int64       `json:"size,omitempty"`
	Target string      `json:"target,omitempty"`
}

// History is refs of one repository to keep.
type History struct {
	// Dir is its checkout, or its git folder.
	Dir  string `json:"dir"`
	Refs []Ref  `json:"refs"`
	// Checkout is where to read them, and Kept the tips whose history stays anyway.
	Checkout git.Checkout `json:"-"`
	Kept     []string     `json:"-"`

	Pack File `json:"pack"`
}

// Ref is a name and its object. A stash has a subject.
type Ref struct {
	Name    string `json:"name"`
	Object  string `json:"object"`
	Subject string `json:"subject,omitempty"`
}

// Contents is what one save holds.
type Contents struct {
	Files     []File    `json:"files"`
	Histories []History `json:"histories"`
	// GitFolders are restored as a whole or not at all, never mixed into another repository.
	GitFolders []string `json:"git_folders"`
}

func (s Store) manifest(id string) string { return filepath.Join(s.Dir, "saves", id) }
func (s Store) object(hash string) string {
	return filepath.Join(s.Dir, "objects", filepath.Base(hash))
}

// read decodes a manifest's first line, and then its contents if they are wanted.
func (s Store) read(id string, contents *Contents) (save report.Save, err error) {
	file, err := os.Open(s.manifest(id))
	if err != nil {
		return save, err
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	if err = decoder.Decode(&save); err == nil && contents != nil {
		err = decoder.Decode(contents)
	}
	for i := 0; contents != nil && i < len(contents.Files); i++ {
		contents.Files[i].unquote()
	}
	return save, err
}

// quote keeps names that are not UTF-8 whole through JSON.
func (f *File) quote() { f.Path, f.Target = strconv.Quote(f.Path), strconv.Quote(f.Target) }

func (f *File) unquote() {
	f.Path, _ = strconv.Unquote(f.Path) // A damaged name is empty, and fails to restore.
	f.Target, _ = strconv.Unquote(f.Target)
}

// List gives the saves newest first, after removing those that have expired or no longer fit.
func (s Store) List(now time.Time) ([]report.Save, error) {
	entries, _ := os.ReadDir(filepath.Join(s.Dir, "saves")) // Without the folder, nothing is saved.
	var saves []report.Save
	for _, entry := range entries {
		if save, err := s.read(entry.Name(), nil); err == nil {
			saves = append(saves, save)
		}
	}
	slices.SortStableFunc(saves, func(a, b report.Save) int { return b.At.Compare(a.At) })
	var total int64
	for _, save := range saves {
		total += save.Bytes
	}
	if len(saves) == 0 || total <= s.Cap && now.Sub(saves[len(saves)-1].At) <= Life {
		return saves, nil
	}
	return s.prune(saves, now)
}

func (s Store) prune(saves []report.Save, now time.Time) (kept []report.Save, err error) {
	used, dropped := map[string]int64{}, map[string]bool{}
	var total int64
	for _, save := range saves {
		objects := s.objectsOf(save.ID)
		var added int64
		for hash, size := range objects {
			added += size - used[hash]
		}
		if now.Sub(save.At) <= Life && total+added <= s.Cap {
			kept, total = append(kept, save), total+added
			maps.Copy(used, objects)
			continue
		}
		err = errors.Join(err, os.RemoveAll(s.manifest(save.ID)))
		for hash := range objects {
			dropped[hash] = true
		}
	}
	return kept, errors.Join(err, s.sweep(used, dropped))
}

func (s Store) objectsOf(id string) map[string]int64 {
	var contents Contents
	_, _ = s.read(id, &contents) // A damaged save holds on to nothing.
	objects := map[string]int64{}
	for _, history := range contents.Histories {
		objects[history.Pack.Object] = history.Pack.Size
	}
	for _, file := range contents.Files {
		objects[file.Object] = file.Size
	}
	return objects
}

// sweep spares recent content of no known save, which may belong to one that is being written.
func (s Store) sweep(used map[string]int64, dropped map[string]bool) (err error) {
	entries, _ := os.ReadDir(filepath.Join(s.Dir, "objects")) // Without the folder, there is nothing to sweep.
	for _, entry := range entries {
		info, statErr := entry.Info()
		if _, needed := used[entry.Name()]; !needed && statErr == nil && (dropped[entry.Name()] || time.Since(info.ModTime()) > time.Hour) {
			err = errors.Join(err, os.RemoveAll(s.object(entry.Name())))
		}
	}
	return err
}
