package reporters

import (
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/report"
)

// journeysSaying has the text in every place that a page, a file or a model can fill.
func journeysSaying(text string) report.Journeys {
	gaps := []report.Gap{{At: report.Location{File: text}, Reason: text}}
	return report.Journeys{
		Ran: true, Planned: true, Incomplete: text, Failures: []string{text}, Warnings: gaps, Uncovered: []string{text},
		Spend:  report.Spend{Calls: 2, Uncounted: 2},
		Drafts: []report.Draft{{Route: text, File: text, Content: "summary: " + report.Plain(text)}, {Route: text, Problem: text}},
		Impact: &report.Routes{Routes: []report.Route{{Route: text, Because: []string{text}}}, Unmapped: []string{text}, Gaps: gaps},
		Tests: []report.Journey{
			{File: "a.yaml", Summary: "Passes", Priority: "P0", Weight: 3, Outcome: report.Passed},
			{File: "b.yaml", Summary: "Unrouted", Priority: "P1", Weight: 2, Outcome: report.Skipped, Reason: "it has no routes"},
			{
				File: text, Summary: text, Priority: "P2", Weight: 1, Outcome: report.Failed, Reason: text, Screenshot: []byte("png"), ScreenshotFile: text,
				Steps: []report.Step{{Text: text, Outcome: report.Failed, Reason: text, Way: report.ByModel, Actions: []string{text}}},
			},
		},
	}
}

func renderJourneys(t *testing.T, render func(io.Writer, report.Journeys) error, text string) string {
	var out strings.Builder
	if err := render(&out, journeysSaying(text)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func toConsole(w io.Writer, result report.Journeys) error {
	return NewJourneyConsole(w, w, Options{}).Finish(result)
}

func TestJUnit(t *testing.T) {
	const want = xml.Header + `<testsuite name="blastradius" tests="3" failures="1" errors="0" skipped="1" time="0.000">
  <properties>
    <property name="score" value="75"></property>
    <property name="llm_calls" value="2"></property>
    <property name="incomplete" value="true"></property>
    <property name="incomplete_reason" value="X"></property>
  </properties>
  <testcase classname="a.yaml" name="Passes" time="0.000"></testcase>
  <testcase classname="b.yaml" name="Unrouted" time="0.000">
    <skipped message="skipped: it has no routes"></skipped>
  </testcase>
  <testcase classname="X" name="X" time="0.000">
    <failure message="step 1, X: X">step 1, X: X&#xA;X&#xA;X</failure>
  </testcase>
</testsuite>
`
	if got := renderJourneys(t, JUnit, "X"); got != want {
		t.Error(got)
	}
}

func TestJourneyHTMLHasFailuresFirstWithTheirPictures(t *testing.T) {
	rest := renderJourneys(t, JourneyHTML, "Broken")
	for _, next := range []string{"Score 75", "2 model calls, tokens not reported", `<a href="#test-0">Broken</a>`, "0 of 1", `href="#test-1">Passes`, `id="test-0"`, "</b> Broken", `src="data:image/png;base64,cG5n"`, "Passes", "Unrouted"} {
		var found bool
		if _, rest, found = strings.Cut(rest, next); !found {
			t.Fatalf("%s is missing, or out of order", next)
		}
	}
}

func TestPageTextStaysText(t *testing.T) {
	const hostile = "</pre><script>x</script>\"']]>&\x1b[2J\x00\u202e\xff\n::error::forged"
	var suite junitSuite
	if err := xml.Unmarshal([]byte(renderJourneys(t, JUnit, hostile)), &suite); err != nil || !strings.HasPrefix(suite.Cases[2].Name, "</pre><script>") {
		t.Errorf("JUnit: %+v, %v", suite, err)
	}
	if got, clean := renderJourneys(t, JourneyHTML, hostile), renderJourneys(t, JourneyHTML, "X"); strings.Count(got, "<") != strings.Count(clean, "<") {
		t.Errorf("HTML gained tags:\n%s", got)
	}
	for line := range strings.Lines(renderJourneys(t, toConsole, hostile) + renderJourneys(t, toConsole, "::error::forged")) {
		if strings.ContainsAny(line, "\x1b\x00\u202e") || strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Errorf("the terminal got %q", line)
		}
	}
}
