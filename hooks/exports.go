package hooks

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/pipeline/agent"
	"github.com/blastradius/blastradius/pipeline/impact"
)

// exportsKey names what a write to a source file leaves for the event that follows it.
func exportsKey(t touch) string { return "exports of " + t.path }

// sourceWrites are the tool's writes to files that can export something, and its removals of them.
func (c *call) sourceWrites() (writes []touch) {
	if !c.env.Config.Inject.Enabled {
		return nil
	}
	for _, t := range slices.Concat(c.allTouches(), c.removals()) {
		if t.writes && source.TypeOf(t.path) != "" {
			writes = append(writes, t)
		}
	}
	return writes
}

// removals are the files that a patch deletes, or that a command line names for `rm` or `mv`.
func (c *call) removals() (touches []touch) {
	for _, path := range c.deleted {
		touches = append(touches, touch{path: path, writes: true, deletes: true})
	}
	// Most lines need not be parsed again.
	if !strings.Contains(c.command, "rm ") && !strings.Contains(c.command, "mv ") {
		return touches
	}
	for _, call := range shell.Calls(c.command, c.dir, c.env.UserFolder) {
		for _, path := range movedBy(call) {
			touches = append(touches, touch{path: path, writes: true})
		}
	}
	return touches
}

// predictedExports is not ok where the write's result is unknown, or does not parse.
func (t touch) predictedExports() (after source.Exports, ok bool) {
	if t.deletes {
		return after, true
	}
	content, isKnown := t.predicted()
	if !isKnown {
		return after, false
	}
	after, err := source.ExportsOf(t.path, content)
	return after, err == nil
}

// exportsOnDisk is not ok for a file that does not parse, which has not lost its exports. One that is gone has none.
func exportsOnDisk(path string) (source.Exports, bool) {
	content, err := text.Read(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if err != nil {
		return source.Exports{}, errors.Is(err, fs.ErrNotExist)
	}
	exports, err := source.ExportsOf(path, content)
	return exports, err == nil
}

// exportsBefore says which lines of other repositories a write will break, or leaves the exports for afterwards.
func (c *call) exportsBefore(ctx context.Context) (answer, error) {
	edits := map[string]impact.ExportEdit{}
	var failures error
	for _, t := range c.sourceWrites() {
		before, ok := exportsOnDisk(t.path)
		if !ok {
			continue
		}
		after, isKnown := t.predictedExports()
		if isKnown && c.host.speaksBefore {
			edits[t.path] = impact.ExportEdit{Before: before, After: after}
		} else if len(before.Names)+len(before.Stars) > 0 {
			failures = errors.Join(failures, c.conversation.Leave(exportsKey(t), before))
		}
	}
	said, err := c.tellExports(ctx, edits)
	return said, errors.Join(failures, err)
}

// exportsAfter says what could not be said before the tool ran.
func (c *call) exportsAfter(ctx context.Context) (answer, error) {
	edits := map[string]impact.ExportEdit{}
	for _, t := range c.sourceWrites() {
		before, ok := c.earlierExports(t)
		if !ok {
			continue
		}
		if after, ok := exportsOnDisk(t.path); ok {
			edits[t.path] = impact.ExportEdit{Before: before, After: after}
		}
	}
	return c.tellExports(ctx, edits)
}

func (c *call) earlierExports(t touch) (before source.Exports, ok bool) {
	if c.conversation.Take(exportsKey(t), &before) {
		return before, true
	}
	if c.host.speaksBefore {
		return before, false
	}
	content, ok := t.original()
	before, err := source.ExportsOf(t.path, content)
	return before, ok && err == nil
}

// tellExports opens the index only for an edit that takes something away.
// It judges the edits of one checkout together, since a name may move from one file to another.
func (c *call) tellExports(ctx context.Context, edits map[string]impact.ExportEdit) (answer, error) {
	var narrowing []touch
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		if edits[path].MayBreak() {
			narrowing = append(narrowing, touch{path: path})
		}
	}
	narrowing = lists.DistinctBy(narrowing, func(t touch) string { return filepath.Dir(t.path) })
	isJudged := map[string]bool{}
	return c.eachOf(ctx, narrowing, func(ctx context.Context, visit *agent.Visit, t touch) (answer, error) {
		if isJudged[visit.Top] {
			return answer{}, nil
		}
		isJudged[visit.Top] = true
		brief, err := visit.BriefExports(ctx, visit.Path(filepath.Base(t.path)), editsInCheckout(visit, filepath.Dir(t.path), edits))
		return answer{context: c.tell(visit, brief)}, err
	}, nil, nil)
}

// editsInCheckout picks the edits that lie in the checkout of a visited folder, and keys them by their paths in it.
func editsInCheckout(visit *agent.Visit, dir string, edits map[string]impact.ExportEdit) map[string]impact.ExportEdit {
	own := map[string]impact.ExportEdit{}
	for path, edit := range edits {
		relative, err := filepath.Rel(dir, path)
		file := filepath.ToSlash(filepath.Clean(visit.Path(relative)))
		if err == nil && fs.ValidPath(file) {
			own[file] = edit
		}
	}
	return own
}
