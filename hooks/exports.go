package hooks

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/pipeline/agent"
	"github.com/blastradius/blastradius/pipeline/impact"
)

// exportsKey names what a write to a source file leaves for the event that follows it.
func exportsKey(t touch) string { return "exports of " + t.path }

// sourceWrites are the tool's writes to files that can export something.
func (c *call) sourceWrites() (writes []touch) {
	if !c.env.Config.Inject.Enabled {
		return nil
	}
	for _, t := range c.allTouches() {
		if t.writes && source.TypeOf(t.path) != "" {
			writes = append(writes, t)
		}
	}
	return writes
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
		if !ok || len(before.Names)+len(before.Stars) == 0 {
			continue
		}
		content, isKnown := t.predicted()
		if !isKnown || !c.host.speaksBefore {
			failures = errors.Join(failures, c.conversation.Leave(exportsKey(t), before))
		} else if after, err := source.ExportsOf(t.path, content); err == nil {
			edits[t.path] = impact.ExportEdit{Before: before, After: after}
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
func (c *call) tellExports(ctx context.Context, edits map[string]impact.ExportEdit) (answer, error) {
	if len(edits) == 0 {
		return answer{}, nil
	}
	var narrowing []touch
	for _, t := range c.sourceWrites() {
		if edits[t.path].MayBreak() {
			narrowing = append(narrowing, t)
		}
	}
	return c.eachOf(ctx, narrowing, func(ctx context.Context, visit *agent.Visit, t touch) (answer, error) {
		brief, err := visit.BriefExports(ctx, visit.Path(filepath.Base(t.path)), edits[t.path])
		return answer{context: c.tell(visit, brief)}, err
	}, nil, nil)
}
