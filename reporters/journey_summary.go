package reporters

import (
	"fmt"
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
	if result.DryRun {
		return append(lines, "Dry run: "+join(", ", append(counts, "at most "+report.Count(result.Ceiling, "model call", "model calls"))...))
	} else if result.Ran {
		lines = append(lines, join(": ", fmt.Sprint("Score ", result.Score()), join(", ", counts...)))
	}
	return append(lines, spent(result.Spend)+", "+seconds(result.Duration))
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
