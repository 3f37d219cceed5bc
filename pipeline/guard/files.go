package guard

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/stages/command/measure"
)

func (d *describer) relative(path string) string {
	if rest, ok := strings.CutPrefix(path, d.dir+string(filepath.Separator)); ok && d.dir != "" {
		path = rest
	} else if relative, err := filepath.Rel(d.dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (d *describer) lostFiles(ctx context.Context, step *world.Step, files []*measure.File) []string {
	lost := slices.DeleteFunc(slices.Clone(files), func(file *measure.File) bool { return file.Fate != measure.Lost })
	if len(lost) == 0 {
		return nil
	}
	sizes := map[string]int64{}
	for _, file := range lost {
		path := d.relative(file.Path)
		sizes[path] = max(sizes[path], file.Size)
	}
	loss := report.Loss{Files: len(sizes), Items: slices.Sorted(maps.Keys(sizes))}
	for _, size := range sizes {
		loss.Bytes += size
	}
	if removed, restored := measure.Shortstat(ctx, lost); removed+restored > 0 {
		loss.Notes = []string{fmt.Sprintf("Uncommitted: %s changed, %s(+), %s(-).",
			report.Count(loss.Files, "file", "files"), report.Count(removed, "insertion", "insertions"), report.Count(restored, "deletion", "deletions"))}
	}
	loss.Notes = append(loss.Notes, recoverable(files)...)
	loss.Safer = d.howToKeep(lost)
	// The advice of a step that moves a ref is about its commits, and applies only if some are lost.
	movesRef := slices.ContainsFunc(d.Refs, func(ref measure.Ref) bool { return ref.Step == step })
	losesCommits := slices.ContainsFunc(d.Refs, func(ref measure.Ref) bool { return ref.Step == step && len(ref.Commits) > 0 })
	if step.Safer != "" && (losesCommits || !movesRef) {
		loss.Safer += "; " + step.Safer
	}
	amount := report.Count(loss.Files, "file", "files") + " (" + report.Size(loss.Bytes) + ")"
	if d.Partial {
		amount = "at least " + amount
	}
	d.add(report.RuleLostFiles, report.High, step, "would lose work in "+amount+" for good", loss)
	return loss.Items
}

// recoverable sums up, in at most one line, what goes and can be brought back.
func recoverable(files []*measure.File) []string {
	var parts []string
	for fate, label := range []string{measure.Scratch: "scratch or allowed", measure.Kept: "in git or another copy", measure.Runtime: "logs or pid files", measure.Rebuildable: "rebuildable"} {
		count, bytes := 0, int64(0)
		for _, file := range files {
			if file.Fate == measure.Fate(fate) && !file.Node.IsDir() {
				count, bytes = count+1, bytes+file.Size
			}
		}
		if count > 0 && label != "" {
			parts = append(parts, fmt.Sprintf("%s (%s) %s", report.Count(count, "file", "files"), report.Size(bytes), label))
		}
	}
	if parts == nil {
		return nil
	}
	return []string{"Recoverable: " + strings.Join(parts, ", ") + "."}
}
