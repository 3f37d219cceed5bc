package reporters

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// JourneyConsole prints a run as it goes.
type JourneyConsole struct {
	out, warnings *terminal
	// tests and warned count what has been printed.
	tests, warned int
}

// NewJourneyConsole sends results to out and warnings to errors.
func NewJourneyConsole(out, errors io.Writer, options Options) *JourneyConsole {
	return &JourneyConsole{out: &terminal{w: bufio.NewWriter(out), Options: options}, warnings: &terminal{w: bufio.NewWriter(errors)}}
}

// Warn prints those of a run's warnings that are new.
func (c *JourneyConsole) Warn(warnings []report.Gap) {
	for _, warning := range warnings[c.warned:] {
		c.warnings.line(cell{join(": ", "blastradius", "warning", fileLine(warning.At), warning.Reason), plain})
	}
	c.warned = len(warnings)
	c.warnings.w.Flush()
}

// Test prints the next test: its steps too when it did not pass, or with Verbose.
func (c *JourneyConsole) Test(test report.Journey) {
	t := c.out
	defer t.w.Flush()
	c.tests++
	t.line(cell{fmt.Sprintf("%-8s", test.Outcome), outcomeTone(test.Outcome)}, cell{test.Priority, dim}, cell{test.Summary, plain},
		cell{join(", ", test.File, when(test.Duration > 0, seconds(test.Duration))), dim})
	_, stop := test.Stop()
	c.steps(test.Steps, stop > 0)
	for line := range strings.Lines(test.Reason) {
		t.grid(10, [][]cell{{{strings.TrimSpace(line), outcomeTone(test.Outcome)}}})
	}
	if test.ScreenshotFile != "" {
		t.grid(10, [][]cell{{{"screenshot: " + test.ScreenshotFile, dim}}})
	}
}

// steps prints all the steps that were reached, or only those that a dry run does not expect to be plain.
func (c *JourneyConsole) steps(steps []report.Step, all bool) {
	for i, step := range steps {
		notPlain := step.Outcome == report.Selected && step.Way != report.ByGrammar
		if step.Way != "" && (all || notPlain || c.out.Verbose) {
			c.step(i+1, step)
		}
	}
}

func (c *JourneyConsole) step(number int, step report.Step) {
	shade := outcomeTone(step.Outcome)
	if step.Outcome == report.Passed {
		shade = dim
	}
	c.out.grid(2, [][]cell{{{fmt.Sprintf("%6d", number), dim}, {step.Text, shade}, {"(" + string(step.Way) + ")", dim}}})
	if step.Outcome == report.Selected && step.Reason != "" {
		c.out.grid(12, [][]cell{{{step.Reason, dim}}})
	}
	for _, action := range step.Actions {
		if c.out.Verbose || step.Outcome != report.Passed {
			c.out.grid(12, [][]cell{{{action, dim}}})
		}
	}
}

// Finish prints the tests that have not been, and all the rest.
func (c *JourneyConsole) Finish(result report.Journeys) error {
	t := c.out
	if countWay(result.LoginSteps, report.ByModel, report.ByReplay) > 0 {
		t.line(cell{"login", plain})
		c.steps(result.LoginSteps, false)
	}
	for _, test := range result.Tests[c.tests:] {
		c.Test(test)
	}
	c.Warn(result.Warnings)
	if result.Impact != nil {
		t.journeyImpact(*result.Impact, result.Uncovered)
	}
	for _, d := range result.Drafts {
		t.draft(d)
	}
	t.paragraph()
	for _, line := range journeySummary(result) {
		t.line(cell{line, bold})
	}
	for _, failure := range result.Failures {
		t.line(cell{"fail: " + failure, alarm})
	}
	return t.w.Flush()
}

func (t *terminal) journeyImpact(impact report.Routes, uncovered []string) {
	rows := func(texts []string) [][]cell {
		return mapped(texts, func(text string) []cell { return []cell{{text, plain}} })
	}
	t.section("Affected routes", nil, mapped(impact.Routes, func(route report.Route) []cell {
		return []cell{{route.Route, plain}, {route.Because[0], dim}}
	}))
	t.section("Affected routes with no test", rows(uncovered), nil)
	t.section("Unmapped files", rows(impact.Unmapped), nil)
	t.gaps(impact.Gaps)
}

func (t *terminal) draft(d report.Draft) {
	t.paragraph()
	switch {
	case d.Problem != "":
		t.line(cell{"No draft for " + d.Route + ": " + d.Problem, red})
	case d.Written:
		t.line(cell{"Wrote " + d.File + " for " + d.Route, bold})
	case d.Content == "":
		t.line(cell{"Would draft " + d.File + " for " + d.Route, plain})
	default:
		t.line(cell{"Draft for " + d.Route + ", which --write saves as " + d.File, bold})
		for line := range strings.Lines(d.Content) {
			t.w.WriteString(report.Plain(strings.TrimSuffix(line, "\n")) + "\n")
		}
	}
}

func outcomeTone(outcome report.Outcome) tone {
	return map[report.Outcome]tone{report.Passed: green, report.Failed: red, report.NotRun: yellow, report.Skipped: dim}[outcome]
}
