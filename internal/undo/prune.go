package undo

import (
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/report"
)

// List gives the saves newest first, after removing those that have expired.
func (s Store) List(now time.Time) ([]report.Save, error) {
	s.Cap = math.MaxInt64
	return s.makeRoom(now)
}

// makeRoom also removes the oldest saves, until the rest fit.
func (s Store) makeRoom(now time.Time) ([]report.Save, error) {
	entries, _ := os.ReadDir(filepath.Join(s.Dir, "saves")) // Without the folder, nothing is saved.
	var saves []report.Save
	var total int64
	for _, entry := range entries {
		if save, err := s.read(entry.Name(), nil); err == nil {
			saves, total = append(saves, save), total+save.Bytes
		}
	}
	slices.SortStableFunc(saves, func(a, b report.Save) int { return b.At.Compare(a.At) })
	if len(saves) > 0 && total <= s.Cap && now.Sub(saves[len(saves)-1].At) <= Life {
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
	for file := range contents.allFiles {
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
