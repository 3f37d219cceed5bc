package impact

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/owners"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/stages/diff/contract"
	"github.com/blastradius/blastradius/stages/diff/exports"
)

// mostNamed is how many names or files a gap lists.
const mostNamed = 3

// exportResult gathers what one comparison means for the files that import the package.
type exportResult struct {
	release    contract.Release
	comparison *exports.Comparison
	isImported bool

	changes []exports.Change
	reach   map[exports.Key][]report.Impact
	// doubts are grouped by their reason.
	doubts map[string][]placedDoubt
	// guarded are the lines that would break, but that may have a fallback.
	guarded []placedDoubt
	unread  []report.Gap
}

type placedDoubt struct {
	name string
	at   report.Location
}

func newExportResult(release contract.Release, comparison *exports.Comparison) *exportResult {
	return &exportResult{release: release, comparison: comparison, reach: map[exports.Key][]report.Impact{}, doubts: map[string][]placedDoubt{}}
}

// add judges one file of a repository. Row has what all its broken lines share, and facts has any CODEOWNERS.
func (r *exportResult) add(repository string, importer source.Importer, row report.Impact, facts []dep.File) {
	at := func(line int) report.Location {
		return report.Location{Repository: repository, File: importer.Path, Line: line}
	}
	if kind := source.TypeOf(importer.Path); kind != r.release.Type && kind != "" {
		return
	}
	if importer.Unread != "" {
		reason := "its imports cannot be read, so it may break too: " + importer.Unread
		r.unread = append(r.unread, report.Gap{At: at(0), Kind: report.GapUnreadable, Reason: reason})
	}
	verdict := r.comparison.Judge(importer.Path, importer.Imports)
	r.isImported = r.isImported || verdict.Imports
	for _, broken := range verdict.Breaks {
		if r.reach[broken.Key] == nil {
			r.changes = append(r.changes, broken.Change)
		}
		row.At, row.Owners = at(broken.At), owners.Of(facts).File(importer.Path)
		row.Uses = lists.Map(append([]int{broken.At}, broken.Later...), at)
		r.reach[broken.Key] = append(r.reach[broken.Key], row)
	}
	for _, guarded := range verdict.Guarded {
		r.guarded = append(r.guarded, placedDoubt{cmp.Or(guarded.Name, guarded.Module), at(guarded.At)})
	}
	for _, doubt := range verdict.Doubts {
		r.doubts[doubt.Reason] = append(r.doubts[doubt.Reason], placedDoubt{doubt.Name, at(doubt.At)})
	}
}

// addUnused adds the changes that break no line.
func (r *exportResult) addUnused(changes []exports.Change) {
	r.changes = lists.DistinctBy(append(r.changes, changes...), func(change exports.Change) exports.Key { return change.Key })
}

func (r *exportResult) findings() []report.Finding {
	return lists.Map(r.changes, func(change exports.Change) report.Finding {
		at := report.Location{Repository: r.release.Repository, File: change.File, Line: change.Line}
		return r.release.ExportFinding(r.comparison.Describe(change), at, r.reach[change.Key])
	})
}

// gaps says each doubt once, at the first line that it is about.
func (r *exportResult) gaps() []report.Gap {
	gaps := r.unread
	if len(gaps) > mostNamed {
		reason := fmt.Sprintf("the imports of %d more files cannot be read either, so they may break too", len(gaps)-mostNamed)
		gaps = append(gaps[:mostNamed:mostNamed], report.Gap{Kind: report.GapUnreadable, Reason: reason})
	}
	for _, reason := range sortedKeys(r.doubts) {
		doubts := r.doubts[reason]
		names := someOf(lists.Map(doubts, func(doubt placedDoubt) string { return doubt.name }))
		text := fmt.Sprintf("whether %s still has %s is not known: %s", r.release.Name(), names, reason)
		gaps = append(gaps, report.Gap{At: doubts[0].at, Kind: report.GapUnresolved, Reason: text})
	}
	if len(r.guarded) > 0 {
		gaps = append(gaps, r.guardedGap())
	}
	return gaps
}

// guardedGap is no finding, since syntax does not show whether a fallback works.
func (r *exportResult) guardedGap() report.Gap {
	names := someOf(lists.Map(r.guarded, func(line placedDoubt) string { return line.name }))
	reason := fmt.Sprintf("%s loses or changes %s, but a `try` or a test may give this line a fallback, so it is not counted", r.release.Name(), names)
	places := lists.Distinct(lists.Map(r.guarded, func(line placedDoubt) string {
		return fmt.Sprintf("%s %s:%d", line.at.Repository, line.at.File, line.at.Line)
	}))
	if len(places) > 1 {
		reason += ". The same goes for " + someOf(places[1:])
	}
	return report.Gap{At: r.guarded[0].at, Kind: report.GapUnresolved, Reason: reason}
}

// someOf names the first few of some distinct names, and counts the rest.
func someOf(names []string) string {
	names = lists.Distinct(names)
	if len(names) <= mostNamed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed], ", "), len(names)-mostNamed)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
