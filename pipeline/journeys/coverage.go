package journeys

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/diff/routes"
)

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
			j.warn(report.Gap{At: report.Location{File: test.File}, Reason: fmt.Sprintf("the route %s matches no known page and no entry of `routes:`, so --impacted cannot select the test by it: check its spelling, or add a glob", own)})
		}
	}
}

// knownPages lists the routes that a diff could yield. Outside a repository only the config gives any.
func (j *job) knownPages(ctx context.Context) (pages map[string][]string, err error) {
	var files git.Files
	if checkout, ok := git.Enclosing(j.folder.Project); ok {
		if files, err = checkout.Files(ctx, ""); err != nil {
			return nil, err
		}
		defer func() { err = files.Close() }()
	}
	observed, _ := j.folder.Observed()
	return routes.NewProject(files.FS, files.Paths).Map(routes.Diff{Config: j.config, Observed: observed}).Pages, nil
}
