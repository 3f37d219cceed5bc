package measure

import (
	"context"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// Shortstat counts the lines that git would take from files, and give back; zeros when it replaces none of them.
func Shortstat(ctx context.Context, files []*File) (removed, restored int) {
	const most = 200
	var ids, staged []string
	for _, file := range files {
		if file.After != "" && world.Known(file.After) && file.Tree == files[0].Tree {
			ids = append(ids, file.After)
		} else if file.Staged != "" {
			staged = append(staged, file.Staged)
		}
	}
	if len(ids) == 0 || len(files) > most || files[0].Tree == nil {
		return 0, 0
	}
	blobs := files[0].Tree.Blobs(ctx, append(staged, ids...)...) // Saving needs the staged ones next, and so starts no git for them.
	if !slices.ContainsFunc(ids, func(id string) bool { _, ok := blobs[id]; return ok }) {
		return 0, 0
	}
	for _, file := range files {
		if file.Staged != "" {
			continue
		}
		counts := map[string]int{}
		for line := range strings.Lines(world.Text(&world.Content{Origin: file.Path})) {
			counts[line]++
		}
		for line := range strings.Lines(blobs[file.After]) {
			counts[line]--
		}
		for _, n := range counts {
			removed, restored = removed+max(n, 0), restored+max(-n, 0)
		}
	}
	return removed, restored
}
