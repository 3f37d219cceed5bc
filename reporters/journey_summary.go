package reporters

import (
	"fmt"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/report"
)

func journeySummary(result report.Journeys) (lines []string) {
	var counts []string
	for _, outcome := range []report.Outcome{report.Selected, report.Passed, report.Failed, report.NotRun, report.Skipped} {
		counts = append(counts, when(result.Count(outcome) > 0, fmt.Sprint(result.Count(outcome), " ", outcome)))
	}
	if result.Ran && len(result.Tests) == result.Count(report.Skipped) {
		lines = append(lines, "Nothing to execute: no test was selected, so nothing was verified")
	}
	if result.Planned && len(result.Drafts) == 0 {
		lines = append(lines, "Nothing was drafted")
	}
	if result.Ran && result.Impact != nil && len(result.Impact.Unmapped) > 0 {
		lines = append(lines, "Not verified: "+report.Count(len(result.Impact.Unmapped), "changed file that maps", "changed files that map")+" to no route")
	}
	if result.DryRun {
		needed := modelSteps(result)
		if needed > 0 {
			lines = append(lines, report.Count(needed, "step needs", "steps need")+" a model")
		}
		return append(lines, "Dry run: "+join(", ", append(counts, "at most "+report.Count(result.Ceiling, "model call", "model calls"))...))
	}
	if result.Ran {
		heading := "No score"
		if score, ok := result.Score(); ok {
			heading = fmt.Sprint("Score ", score)
		}
		lines = append(lines, join(": ", heading, join(", ", counts...)))
	}
	return append(lines, spent(result.Spend)+", "+seconds(result.Duration))
}

// modelSteps counts the steps of a dry run that need a model.
func modelSteps(result report.Journeys) int {
	count := countWay(result.LoginSteps, report.ByModel)
	for _, test := range result.Tests {
		count += countWay(test.Steps, report.ByModel)
	}
	return count
}

func countWay(steps []report.Step, ways ...report.Way) (count int) {
	for _, step := range steps {
		if slices.Contains(ways, step.Way) {
			count++
		}
	}
	return count
}

func spent(spend report.Spend) string {
	tokens := report.Count(spend.Tokens, "token", "tokens")
	if spend.Uncounted > 0 && spend.Tokens == 0 {
		tokens = "tokens not reported"
	} else if spend.Uncounted > 0 {
		tokens = "at least " + tokens
	}
	return report.Count(spend.Calls, "model call", "model calls") + ", " + tokens
}

func seconds(length time.Duration) string { return fmt.Sprintf("%.1f s", length.Seconds()) }

// stopped words where and why a test ended.
func stopped(test report.Journey) string {
	if step, number := test.Stop(); number > 0 {
		return fmt.Sprintf("step %d, %s: %s", number, step.Text, step.Reason)
	}
	return test.Reason
}
