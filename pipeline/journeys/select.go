package journeys

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/diff/draft"
	"github.com/blastradius/blastradius/stages/diff/routes"
	"github.com/blastradius/blastradius/stages/diff/verify"
)

// selectWork gives each test and each draft its place in the result.
func (j *job) selectWork(ctx context.Context) (err error) {
	if j.readsDiff() {
		if j.impact, err = mapDiff(ctx, j.env, RoutesRequest{Dir: j.folder.Project, Base: j.Base}); err != nil {
			return err
		}
		j.result.Impact, j.result.Uncovered = &j.impact.Routes, j.uncovered()
	} else {
		j.impact.Pages = j.knownPages(ctx)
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

// knownPages lists the routes that a diff could yield. Outside a repository only the config gives any.
func (j *job) knownPages(ctx context.Context) map[string][]string {
	checkout, ok := git.Enclosing(j.folder.Project)
	var paths []string
	if ok {
		paths, _ = checkout.WorkPaths(ctx)
	}
	observed, _ := j.folder.Observed()
	return routes.NewProject(os.DirFS(checkout.Dir), paths).Map(routes.Diff{Config: j.config, Observed: observed}).Pages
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
		result.Outcome, j.selected = report.Selected, append(j.selected, test)
	}
	j.result.Tests = append(j.result.Tests, result)
}

func (f Filter) admits(test journey.Test) bool {
	return (len(f.Tags) == 0 || slices.ContainsFunc(f.Tags, func(tag string) bool { return slices.Contains(test.Tags, tag) })) &&
		(f.Priority == "" || f.Priority == test.Priority) && strings.Contains(strings.ToLower(test.Summary), strings.ToLower(f.Query))
}

// covers lets /product/42 cover /product/[handle], but not when another page spells that address out.
func (j *job) covers(test journey.Test, route string) bool {
	pages := []string{route}
	for page, files := range j.impact.Pages {
		if len(files) > 0 {
			pages = append(pages, page)
		}
	}
	return slices.ContainsFunc(test.Routes, func(own string) bool {
		defined := len(j.impact.Pages[route]) > 0 && !journey.IsPattern(own)
		return journey.Overlap(own, route) && (!defined || slices.Contains(journey.Serving(pages, own), route))
	})
}

func (j *job) uncovered() (uncovered []string) {
	for _, route := range j.impact.Routes.Routes {
		if !slices.ContainsFunc(j.tests, func(test journey.Test) bool { return j.covers(test, route.Route) }) {
			uncovered = append(uncovered, route.Route)
		}
	}
	return uncovered
}

func (j *job) warnOfDrift(test journey.Test) {
	known := slices.Collect(maps.Keys(j.impact.Pages))
	for _, own := range test.Routes {
		if len(known) > 0 && !slices.ContainsFunc(known, func(route string) bool { return journey.Overlap(own, route) }) {
			j.warn(report.Gap{At: report.Location{File: test.File}, Reason: fmt.Sprintf("no page or routes: glob yields the route %s, so no diff selects the test by it", own)})
		}
	}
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

func (i impact) exists(file string) bool {
	_, err := os.Lstat(filepath.Join(i.checkout.Dir, file))
	return err == nil
}

// ceiling counts every step, as a plain one too may need a model on a page that has changed.
func (j *job) ceiling() int {
	steps := 0
	for _, test := range j.selected {
		steps += len(test.AllSteps())
	}
	if j.needsLogin() {
		// A saved login is verified, and then made anew and verified again.
		steps += len(j.config.Auth.Steps) + 2*len(j.verification())
	}
	calls := steps*verify.MostCalls(j.config.Retries) + len(j.result.Drafts)*draft.MostCalls
	if j.config.Budget.Calls > 0 {
		return min(calls, j.config.Budget.Calls)
	}
	return calls
}
