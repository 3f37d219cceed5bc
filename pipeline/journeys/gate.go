package journeys

import (
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/diff/routes"
)

// gate alone decides whether the command fails. No score makes up for work that was not done.
func (j *job) gate() {
	r := &j.result
	fail := func(when bool, reason string) {
		if when {
			r.Failures = append(r.Failures, reason)
		}
	}
	if notRun := r.Count(report.NotRun); r.Incomplete == "" && notRun > 0 {
		r.Incomplete = report.Count(notRun, "test was", "tests were") + " not run"
	}
	if r.Incomplete == "" {
		r.Incomplete = j.unverifiedCode()
	}
	fail(r.Incomplete != "", "the run is incomplete: "+r.Incomplete)
	failed := r.Count(report.Failed)
	switch score, scored := r.Score(); {
	case j.DryRun:
		fail(failed > 0, report.Count(failed, "test file", "test files")+" cannot be read")
	case j.MinScore == nil:
		fail(failed > 0, report.Count(failed, "test", "tests")+" failed")
	default:
		fail(scored && score < *j.MinScore, fmt.Sprintf("the score of %d is below --min-score %d", score, *j.MinScore))
	}
	if j.FailOnUnmapped {
		unmapped := len(r.Impact.Unmapped)
		fail(unmapped > 0, report.Count(unmapped, "changed file is", "changed files are")+" unmapped: add a glob to routes or ignore")
	}
	fail(slices.ContainsFunc(r.Drafts, func(d report.Draft) bool { return d.Problem != "" }), "a draft failed")
}

// unverifiedCode explains why an empty run cannot pass: source code changed, and the pages that it affects are unknown.
// It is empty for any other run.
func (j *job) unverifiedCode() string {
	if !j.Impacted || !j.Run || j.DryRun || len(j.selected) > 0 {
		return ""
	}
	unmapped := j.result.Impact.Unmapped
	i := slices.IndexFunc(unmapped, routes.IsAppCode)
	if i < 0 {
		return ""
	}
	return "no test ran, and the changed source file " + unmapped[i] + " maps to no route: " +
		"add it to `routes:` or `ignore:` in the config, or run without --impacted"
}
