package journeys

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/impact"
	"github.com/blastradius/blastradius/stages/diff/draft"
)

// selectWork gives each test and each draft its place in the result.
func (j *job) selectWork(ctx context.Context) (err error) {
	if j.readsDiff() {
		if j.impact, err = mapDiff(ctx, impact.Request{Dir: j.folder.Project, Base: j.Base}); err != nil {
			return err
		}
		j.result.Impact, j.result.Uncovered = &j.impact.Routes, j.uncovered()
	} else if j.impact.Pages, err = j.knownPages(ctx); err != nil {
		j.warn(report.Gap{Reason: "the tests' routes were not checked against the pages: " + err.Error()})
	}
	for _, test := range j.tests {
		if j.Run {
			j.selectTest(test)
		}
		j.warnOfDrift(test)
	}
	if j.Plan {
		j.selectDrafts()
	}
	return nil
}

func (j *job) selectTest(test journey.Test) {
	result := report.Journey{File: test.File, Summary: j.secrets.Mask(test.Summary), Priority: string(test.Priority), Weight: test.Priority.Weight()}
	edited := j.Impacted && slices.Contains(j.impact.changed, j.impact.fromTop(filepath.Join(j.folder.Project, test.File)))
	switch {
	case test.Err != nil:
		result.Outcome, result.Reason = report.Failed, j.secrets.Mask(test.Err.Error())
	case !j.admits(test):
		return
	case j.Impacted && !edited && len(test.Routes) == 0:
		result.Outcome, result.Reason = report.Skipped, "it has no routes, so no diff can select it"
	case j.Impacted && !edited && !slices.ContainsFunc(j.impact.Routes.Routes, func(r report.Route) bool { return j.covers(test, r.Route) }):
		return
	default:
		result.Outcome = report.Selected
		j.selected = append(j.selected, test)
	}
	j.result.Tests = append(j.result.Tests, result)
}

func (f Filter) admits(test journey.Test) bool {
	return (len(f.Tags) == 0 || slices.ContainsFunc(f.Tags, func(tag string) bool { return slices.Contains(test.Tags, tag) })) &&
		(f.Priority == "" || f.Priority == test.Priority) && strings.Contains(strings.ToLower(test.Summary), strings.ToLower(f.Query))
}

func (j *job) selectDrafts() {
	wanted := slices.Clone(j.result.Uncovered)
	for _, route := range j.Routes {
		if !slices.Contains(wanted, route) {
			wanted = append(wanted, route)
		}
	}
	for _, route := range wanted {
		if files := j.impact.Pages[route]; j.readsDiff() && len(files) > 0 && !slices.ContainsFunc(files, j.impact.exists) {
			continue
		}
		j.result.Drafts = append(j.result.Drafts, report.Draft{Route: route, File: j.folder.File(journey.TestsFolder, draft.FileName(route))})
	}
}
