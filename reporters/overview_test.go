package reporters

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/report"
)

// organisation has 40 repositories. Each has a package of its own in a test, and "parser" through "server" in production.
// The last one also has an exploited flaw, and a package whose name is hostile.
func organisation(hostile string) report.Report {
	result := report.Report{Verdict: report.Fail}
	add := func(repository int, name string, scope report.FindingScope, flaw report.Flaw, paths ...[]string) {
		flaw.ID, flaw.FixedIn = "GHSA-"+name, "2.0.0"
		exposure := report.Exposure{Artifact: report.Artifact{Type: "npm_package", Name: name, Version: "1.0.0"}, Paths: paths}
		result.Findings = append(result.Findings, report.Finding{
			Rule: report.RuleAdvisory, Severity: report.High, Certainty: report.Affected, Scope: scope, Fails: true,
			At:     report.Location{Repository: fmt.Sprint("acme/service-", repository), File: "package-lock.json"},
			Owners: []string{fmt.Sprint("@acme/team-", repository%2)}, Detail: report.Vulnerability{Flaw: &flaw, Exposure: &exposure},
		})
	}
	add(39, "attacked", report.Development, report.Flaw{Exploit: report.Exploit{Exploited: true}})
	add(39, hostile, report.Production, report.Flaw{})
	for i := range 40 {
		result.Scope.Repositories = append(result.Scope.Repositories, fmt.Sprint("acme/service-", i))
		add(i, "parser", report.Production, report.Flaw{}, []string{"server@1.0.0", "parser@1.0.0"})
	}
	for i := range 40 {
		add(i, fmt.Sprint("toy-", i), report.Test, report.Flaw{})
	}
	result.Trend = []report.OpenAlerts{{Day: time.Unix(0, 0), Count: 90}, {Day: time.Unix(86400, 0), Count: 82}}
	return result
}

func TestManyRepositoriesFitOneScreen(t *testing.T) {
	out := render(t, "text", organisation("other"), Options{})
	if lines := strings.Count(out, "\n"); lines > 35 {
		t.Errorf("%d lines:\n%s", lines, out)
	}
	rest := out
	for _, want := range []string{
		"acme/service-39", "Not listed: 30 more", "1.  upgrade attacked 1.0.0 to 2.0.0", "2.  update server, which brings in parser",
		"3.  upgrade other", "4.  upgrade toy-0", "--verbose", "FAIL: 82 findings",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("want %q next in:\n%s", want, out)
		}
	}
	if all := render(t, "text", organisation("other"), Options{Verbose: true}); !strings.Contains(all, "GHSA-toy-39") {
		t.Errorf("--verbose lacks a finding:\n%s", all)
	}
}
