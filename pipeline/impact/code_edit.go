package impact

import (
	"context"
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/diff/exports"
	"github.com/blastradius/blastradius/stages/rank"
)

// ExportEdit is what one source file exports before and after an edit.
type ExportEdit struct{ Before, After source.Exports }

// MayBreak tells without the index, and without any other file, that most edits can break nobody.
func (e ExportEdit) MayBreak() bool { return exports.Narrows(e.Before, e.After) }

// OfExportEdits finds the lines in other repositories that the edits of some source files, by path, break together.
func OfExportEdits(ctx context.Context, indexed index.Index, checkout Checkout, edits map[string]ExportEdit) ([]report.Finding, []report.Gap, error) {
	changed := sortedKeys(edits)
	types := lists.Map(changed, source.TypeOf)
	published := indexed.Publications(checkout.Identity.Key, checkout.Identity.Name, checkout.Files)
	if !slices.ContainsFunc(published, func(p dep.Publication) bool { return slices.Contains(types, p.Type) }) {
		return nil, nil, nil
	}
	clone, ok := git.At(checkout.Dir)
	if !ok {
		return nil, nil, nil
	}
	files, err := clone.Files(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	paths := slices.DeleteFunc(append(files.Paths, changed...), indexed.Loader.Exclude.Paths.MatchPath)
	before, after := exports.NewFiles(files, paths), exports.NewFiles(files, paths)
	for file, edit := range edits {
		before.Assume(file, edit.Before)
		after.Assume(file, edit.After)
	}
	d := diff{
		Index: indexed, identity: checkout.Identity, changed: changed, isEdit: true,
		before: revision{facts: checkout.Files}, after: revision{facts: checkout.Files},
		releases: gitReleases(ctx, clone, "HEAD", "", ""), sites: newSiteReader(indexed),
	}
	err = errors.Join(d.compareExports(ctx, before, after), files.Close())
	findings := slices.DeleteFunc(d.findings, func(f report.Finding) bool { return len(f.Reach) == 0 })
	rank.Findings(findings, nil)
	report.Narrate(d.Log, findings)
	// What no edit of this agent's can mend is left to `impact`, unless it hides a consumer.
	return findings, slices.DeleteFunc(d.gaps, func(gap report.Gap) bool { return gap.Kind != report.GapStale || !gap.Decisive }), err
}
