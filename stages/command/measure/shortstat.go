package measure

import (
	"context"
	"strings"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// Shortstat counts the lines that git would take from files, and give back; zeros when it replaces none of them.
func Shortstat(ctx context.Context, files []*File) (removed, restored int) {
	const most = 200
	var ids []string
	for _, file := range files {
		if file.After != "" && world.Known(file.After) && file.Tree == files[0].Tree {
			ids = append(ids, file.After)
		}
	}
	if len(ids) == 0 || len(files) > most || files[0].Tree == nil {
		return 0, 0
	}
	blobs, _ := files[0].Tree.Own.Blobs(ctx, ids) // Without them there is no figure.
	for _, file := range files {
		if len(blobs) == 0 || file.Staged != "" {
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
