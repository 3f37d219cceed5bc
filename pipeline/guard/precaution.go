package guard

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/contain"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/internal/undo"
	"github.com/blastradius/blastradius/stages/command/measure"
)

// filesAtRisk lists the unsaved files at the paths where a command may destroy in ways that cannot be modelled.
// It finds them by measuring the deletion of those paths. The second result says what it left out, if anything.
func (g Guard) filesAtRisk(ctx context.Context, r Request, seen examination) (files []undo.File, skipped string) {
	const largest = 10e6
	if len(seen.world.AtRisk) == 0 || g.Settings.UndoMegabytes == 0 {
		return nil, ""
	}
	limit := 10 * time.Second
	if r.Imminent {
		limit = 600 * time.Millisecond
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := contain.Run(ctx, func() (measure.Result, error) {
		w := world.New(ctx, config.UserFolder(g.Getenv), world.Answers{})
		w.Getenv = g.Getenv
		for _, path := range seen.world.AtRisk {
			w.RemoveAllButGit(w.Follow(path))
		}
		return measure.Measure(ctx, w, measure.Rules{Rebuildable: g.Settings.Rebuildable, Patience: limit / 4}), w.Err
	})
	if err != nil {
		return nil, "the unsaved files could not be listed"
	}
	if result.Partial {
		skipped = "there was no time to list all of the files"
	}
	slices.SortStableFunc(result.Files, func(a, b *measure.File) int { return cmp.Compare(a.Size, b.Size) })
	for _, file := range result.Files {
		switch {
		case file.Fate != measure.Lost:
		case file.Size > largest:
			skipped = "files over " + report.Size(largest) + " are not saved as a precaution"
		default:
			// Undo may replace the staged version, which git keeps.
			files = append(files, undo.File{Path: file.Path, After: file.InIndex})
		}
	}
	return files, skipped
}
