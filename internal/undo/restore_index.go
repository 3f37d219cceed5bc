package undo

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
)

// index stages again what was staged. Where something newer is staged, or git fails, the saved version becomes the file NAME.staged.
func (r *restorer) index(ctx context.Context, index Index) {
	newer, err := r.restage(ctx, index)
	if err != nil {
		newer = index.Entries
	}
	r.fail(index.Dir, err)
	for _, entry := range newer {
		if entry.Content.Object == "" {
			continue // Git has the content elsewhere.
		}
		name := filepath.Join(index.Dir, entry.Content.Path)
		entry.Content.Path, entry.Content.After = name+".staged", ""
		path, _, err := r.file(entry.Content)
		r.fail(name, err)
		if err == nil {
			r.Restored = append(r.Restored, report.Restored{Name: name + stagedSuffix, Outcome: beside, As: path})
		}
	}
}

const stagedSuffix = " (staged)"

// restage returns the entries that it left out because the index has newer work at their paths.
func (r *restorer) restage(ctx context.Context, index Index) (newer []Entry, err error) {
	checkout, ok := git.At(index.Dir)
	if !ok {
		return index.Entries, nil
	}
	staged, err := checkout.Index(ctx)
	if err != nil {
		return nil, err
	}
	present := map[string]git.Staged{}
	for _, entry := range staged {
		present[entry.Path] = entry
	}
	var blobs []string
	for _, entry := range index.Entries {
		blobs = append(blobs, entry.Blob)
	}
	stored, err := checkout.Stored(ctx, blobs)
	if err != nil {
		return nil, err
	}
	var wanted []git.Entry
	for _, entry := range index.Entries {
		if !slices.Contains(stored, entry.Blob) {
			if entry.Content.Object == "" {
				continue
			}
			if err := r.storeBlob(ctx, checkout, entry.Content); err != nil {
				return nil, err
			}
		}
		switch now := present[entry.Content.Path]; {
		case now.Blob == entry.Blob && !now.Conflicted:
		case now.Blob == entry.Content.After, now.Blob == "", now.Conflicted && entry.Content.Displaces:
			wanted = append(wanted, git.Entry{Path: entry.Content.Path, Mode: entry.Mode, Blob: entry.Blob})
		default:
			newer = append(newer, entry)
		}
	}
	if len(wanted) == 0 {
		return newer, nil
	}
	if err := checkout.Stage(ctx, wanted); err != nil {
		return nil, err
	}
	for _, entry := range wanted {
		r.Restored = append(r.Restored, report.Restored{Name: filepath.Join(index.Dir, entry.Path) + stagedSuffix, Outcome: restored})
	}
	return newer, nil
}

func (r *restorer) storeBlob(ctx context.Context, checkout git.Checkout, content File) error {
	saved, err := os.Open(r.object(content.Object))
	if err != nil {
		return err
	}
	defer saved.Close()
	return checkout.StoreBlob(ctx, saved)
}
