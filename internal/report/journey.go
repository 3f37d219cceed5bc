package report

import (
	"slices"
	"time"
)

// Journeys is the result of `journey run`, `plan` or `test`. Nothing in it holds a secret.
type Journeys struct {
	// Tests are in the order of their files, whatever order they ran in.
	Tests  []Journey
	Drafts []Draft
	// Impact is nil when no diff was read.
	Impact *Routes
	// Uncovered are the affected routes that no test covers.
	Uncovered []string
	Warnings  []Gap
	// Ran and Planned say which halves were asked for. DryRun says that both were only listed.
	Ran, Planned, DryRun bool
	// LoginSteps are the login's steps in a dry run.
	LoginSteps []Step
	// Ceiling is the most model calls that the work of a dry run could take.
	Ceiling  int
	Spend    Spend
	Duration time.Duration
	// Incomplete says why the run was cut short; empty when it was not.
	Incomplete string
	// Failures say why the gate failed; none when it passed.
	Failures []string
}

// Journey is one test.
type Journey struct {
	File, Summary, Priority string
	Weight                  int
	Outcome                 Outcome
	// Reason is empty for a pass.
	Reason   string
	Steps    []Step
	Duration time.Duration
	// Screenshot is a PNG of the page on which the test stopped, saved at ScreenshotFile; nil for none.
	Screenshot     []byte
	ScreenshotFile string
}

// Step is one sentence of a test.
type Step struct {
	Text    string
	Line    int
	Outcome Outcome
	Reason  string
	// Way is empty for a step that was not reached. In a dry run it is the way that the step is expected to take.
	Way     Way
	Actions []string
}

// Outcome is how a test or a step ended.
type Outcome string

// The outcomes.
const (
	Passed Outcome = "passed"
	Failed Outcome = "failed"
	// NotRun needed a model or a budget that was not there. It fails the run, and is no verdict on the app.
	NotRun Outcome = "not run"
	// Skipped was never meant to run: a test with no routes under --impacted, or a step after the one that stopped its test.
	Skipped Outcome = "skipped"
	// Selected is a test that a dry run would run.
	Selected Outcome = "selected"
)

// Way is how a step was taken.
type Way string

// The ways.
const (
	ByGrammar Way = "plain"
	ByReplay  Way = "replay"
	ByModel   Way = "model"
	ByHealing Way = "healed"
)

// Spend is what a run asked of a model. Uncounted calls are those for which the provider gave no tokens.
type Spend struct{ Calls, Tokens, Uncounted int }

// Draft is a test written for a route. With neither Content nor Problem, it is one that a dry run would write.
type Draft struct {
	Route, File, Content string
	Written              bool
	// Problem says why there is no draft, or why it was not written.
	Problem string
}

// Stop is the step at which a test stopped, and its number from 1; 0 when it stopped at none.
func (j Journey) Stop() (Step, int) {
	i := slices.IndexFunc(j.Steps, func(step Step) bool { return step.Outcome == Failed || step.Outcome == NotRun })
	if i < 0 {
		return Step{}, 0
	}
	return j.Steps[i], i + 1
}

// Count is the number of tests that ended so.
func (j Journeys) Count(outcome Outcome) (count int) {
	for _, test := range j.Tests {
		if test.Outcome == outcome {
			count++
		}
	}
	return count
}

// Score is the passed weight over the executed weight, rounded, and never 100 with a failure.
// There is no score when no test passed or failed.
func (j Journeys) Score() (score int, ok bool) {
	weights := map[Outcome]int{}
	for _, test := range j.Tests {
		weights[test.Outcome] += test.Weight
	}
	executed := weights[Passed] + weights[Failed]
	switch {
	case j.Count(Passed)+j.Count(Failed) == 0:
		return 0, false
	case executed == 0:
		return 0, true
	case j.Count(Failed) > 0:
		return min((200*weights[Passed]+executed)/(2*executed), 99), true
	default:
		return 100, true
	}
}
