package reporters

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/blastradius/blastradius/internal/report"
)

// The goldens of whole reports are in the CLI's scripts.

func render(t *testing.T, format string, doc report.Document, options Options) string {
	t.Helper()
	reporter, err := For(format, doc)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := reporter.Render(&out, doc, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// reportOf puts a text in every place that a repository or an advisory controls.
func reportOf(text string, line int) report.Report {
	at := report.Location{Repository: "acme/web", File: text, Line: line}
	return report.Report{
		Verdict: report.Fail, Scope: report.Scope{Repositories: []string{at.Repository}}, Gaps: []report.Gap{{At: at, Reason: text}},
		Findings: []report.Finding{{
			Rule: report.RuleAdvisory, Subject: text, Severity: report.High, Certainty: report.Affected, At: at, Fails: true,
			Detail: report.Vulnerability{
				Exposure: &report.Exposure{Artifact: report.Artifact{Type: "npm_package", Name: text, Version: "1.0.0"}, Paths: [][]string{{text, text}}},
				Flaw:     &report.Flaw{ID: "GHSA-1", Records: []string{"GHSA-1"}, Summary: text},
			},
		}},
	}
}

func sarifOf(t *testing.T, result report.Report) *sarif.Run {
	t.Helper()
	var log sarif.Report
	if err := json.Unmarshal([]byte(render(t, "sarif", result, Options{})), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestHostileTextStaysText(t *testing.T) {
	hostile := reportOf("x\x1b[2J\nPASS: forged <img/src=x> [link](https://evil.example) |", 1)
	for _, reporter := range All() {
		var doc report.Document = hostile
		if !reporter.Takes(doc) {
			doc = report.Bill{Packages: []report.BillPackage{{Reference: report.Reference{Artifact: hostile.Findings[0].Artifact()}}}}
		}
		out := render(t, reporter.Name, doc, Options{})
		if strings.Contains(out, "\x1b") || strings.Contains(out, "\nPASS") {
			t.Errorf("%s obeys it:\n%s", reporter.Name, out)
		}
	}
	for i, part := range strings.Split(render(t, "markdown", hostile, Options{}), "`") {
		if outsideCode := i%2 == 0; outsideCode && strings.ContainsAny(part, "<[") {
			t.Errorf("markup outside a code span: %q", part)
		}
	}
}

func TestTextTellsASharedReasonOnce(t *testing.T) {
	var list report.References
	for line := range 20 {
		list.Gaps = append(list.Gaps, report.Gap{At: report.Location{File: "a.yaml", Line: line + 1}, Reason: "a template"})
	}
	list.Gaps = append(list.Gaps, report.Gap{Reason: "a rare reason"})
	if out := render(t, "text", list, Options{}); !strings.Contains(out, "a.yaml:1, and 19 more places: a template\n  a rare reason") {
		t.Errorf("got:\n%s", out)
	}
	if out := render(t, "text", list, Options{Verbose: true}); strings.Count(out, "a template") != 20 {
		t.Errorf("with every place, got:\n%s", out)
	}
}

func TestTextFitsTheTerminal(t *testing.T) {
	long := reportOf(strings.Repeat("長い名前 and words ", 12), 1)
	for _, width := range []int{40, 80, 132} {
		for line := range strings.Lines(render(t, "text", long, Options{Width: width})) {
			if runewidth.StringWidth(strings.TrimSuffix(line, "\n")) > width {
				t.Errorf("over %d columns: %q", width, line)
			}
		}
	}
}

func TestSARIFFingerprintsSurviveAMovedLine(t *testing.T) {
	before, after := sarifOf(t, reportOf("a b:c.json", 1)).Results[0], sarifOf(t, reportOf("a b:c.json", 9)).Results[0]
	if fmt.Sprint(before.PartialFingerprints) != fmt.Sprint(after.PartialFingerprints) {
		t.Errorf("%v became %v", before.PartialFingerprints, after.PartialFingerprints)
	}
	if uri := *after.Locations[0].PhysicalLocation.ArtifactLocation.URI; uri != "a%20b%3Ac.json" {
		t.Errorf("the URI is %s", uri)
	}
}

func TestSARIFKeepsToGitHubsLimits(t *testing.T) {
	result := reportOf("x", 1)
	result.Findings = slices.Concat(reportOf(strings.Repeat("long ", 500), 1).Findings, slices.Repeat(result.Findings, mostResults+1))
	run := sarifOf(t, result)
	notes := run.Invocations[0].ToolExecutionNotifications
	if len(run.Results) != mostResults || !strings.Contains(*notes[len(notes)-1].Message.Text, "2 lowest-ranked") {
		t.Errorf("%d results, and the last note is %q", len(run.Results), *notes[len(notes)-1].Message.Text)
	}
	if description := *run.Tool.Driver.Rules[0].FullDescription.Text; len([]rune(description)) > 1024 {
		t.Errorf("a description of %d characters", len(description))
	}
}

func TestRemedy(t *testing.T) {
	for want, flaw := range map[string]report.Flaw{
		"Fixed in 1.1.0.": {FixedIn: "1.1.0", Upgrade: "1.1.0", ClearsAll: true},
		"Fixed in 1.1.0; 1.4.0 clears every known advisory.":           {FixedIn: "1.1.0", Upgrade: "1.4.0", ClearsAll: true},
		"It names no fix, but 1.2.0 is clear of every known advisory.": {Upgrade: "1.2.0", ClearsAll: true},
		"Pin it to a release no older than 1.1.0.":                     {FixedIn: "1.1.0", AtLeast: true},
		"No fixed version is known.":                                   {},
	} {
		if got := remedy(report.Vulnerability{Flaw: &flaw}); got != want {
			t.Errorf("%+v: %s", flaw, got)
		}
	}
}
