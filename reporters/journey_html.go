package reporters

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

//go:embed journey.html
var journeyTemplate string

// JourneyHTML writes a run as one page that loads nothing, with what went wrong first.
func JourneyHTML(w io.Writer, result report.Journeys) error {
	page, err := template.New("journeys").Funcs(template.FuncMap{
		"summary": journeySummary, "seconds": seconds, "place": fileLine,
		"verdict": journeyVerdict, "stoppedAt": stoppedAt, "passedSteps": passedSteps,
		"modelSteps": func(test report.Journey) int { return countWay(finishedSteps(test), report.ByModel, report.ByHealing) },
		"class":      func(outcome report.Outcome) string { return strings.ReplaceAll(string(outcome), " ", "-") },
		"png": func(data []byte) template.URL {
			return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data))
		},
	}).Parse(journeyTemplate)
	if err != nil {
		return err
	}
	order := []report.Outcome{report.Failed, report.NotRun, report.Passed, report.Selected, report.Skipped}
	result.Tests = slices.SortedStableFunc(slices.Values(result.Tests), func(a, b report.Journey) int {
		return slices.Index(order, a.Outcome) - slices.Index(order, b.Outcome)
	})
	return page.Execute(w, result)
}

// journeyVerdict never calls a run that executed nothing a pass.
func journeyVerdict(result report.Journeys) string {
	_, scored := result.Score()
	switch {
	case len(result.Failures) > 0:
		return "fail"
	case !scored:
		return "nothing verified"
	default:
		return "pass"
	}
}

func stoppedAt(test report.Journey) string {
	if step, number := test.Stop(); number > 0 {
		return fmt.Sprintf("step %d: %s", number, step.Text)
	}
	return test.Reason
}

// finishedSteps are those that passed or failed.
func finishedSteps(test report.Journey) []report.Step {
	return slices.DeleteFunc(slices.Clone(test.Steps), func(step report.Step) bool {
		return step.Outcome != report.Passed && step.Outcome != report.Failed
	})
}

func passedSteps(test report.Journey) int {
	if _, number := test.Stop(); number > 0 {
		return number - 1
	}
	return len(finishedSteps(test))
}
