package journeys

import (
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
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
	fail(r.Incomplete != "", "the run is incomplete: "+r.Incomplete)
	if failed := r.Count(report.Failed); j.DryRun {
		fail(failed > 0, report.Count(failed, "test file", "test files")+" cannot be read")
	} else if j.MinScore == nil {
		fail(failed > 0, report.Count(failed, "test", "tests")+" failed")
	} else {
		fail(r.Score() < *j.MinScore, fmt.Sprintf("the score of %d is below --min-score %d", r.Score(), *j.MinScore))
	}
	if j.FailOnUnmapped {
		unmapped := len(r.Impact.Unmapped)
		fail(unmapped > 0, report.Count(unmapped, "changed file is", "changed files are")+" unmapped: add a glob to routes or ignore")
	}
	fail(slices.ContainsFunc(r.Drafts, func(d report.Draft) bool { return d.Problem != "" }), "a draft failed")
}
