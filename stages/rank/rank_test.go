package rank

import (
	"slices"
	"strconv"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

func flaw(name string, severity report.Severity, ids ...string) report.Finding {
	detail := report.Vulnerability{Flaw: &report.Flaw{}, Exposure: &report.Exposure{Artifact: report.Artifact{Type: string(ecosystem.NPMPackage), Name: name}}}
	if len(ids) > 0 {
		detail.ID, detail.Records, detail.Aliases = ids[0], ids[:1], ids[1:]
	}
	return report.Finding{Rule: report.RuleAdvisory, Subject: name, Severity: severity, Detail: detail}
}

func npm(name, spec string) dep.Reference {
	return dep.Reference{Artifact: dep.Artifact{Type: ecosystem.NPMPackage, Name: name}, Spec: spec}
}

func TestSeverityThenUsersThenDrift(t *testing.T) {
	usage := Usage{}
	usage.Add(dep.Inventory{Repository: "one", Pins: []dep.Pin{{Reference: npm("same", "1.0.0")}, {Reference: npm("varied", "1.0.0")}, {Reference: npm("alone", "1.0.0")}}})
	usage.Add(dep.Inventory{Repository: "two", Pins: []dep.Pin{{Reference: npm("same", "1.0.0")}, {Reference: npm("varied", "2.0.0")}}})
	findings := []report.Finding{
		{Rule: report.RuleDrift, Subject: "drift", Severity: report.Low}, {Rule: report.RuleUnpinned, Subject: "unpinned", Severity: report.Low},
		flaw("low", report.Low), flaw("alone", report.High), flaw("same", report.High), flaw("varied", report.High),
		flaw("unscored", report.Unscored), flaw("worst", report.Critical),
	}
	Findings(findings, usage)
	var got []string
	for _, finding := range findings {
		got = append(got, finding.Subject)
	}
	if want := []string{"worst", "varied", "same", "alone", "unscored", "low", "unpinned", "drift"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAlertsJoinFindingsThroughAThirdID(t *testing.T) {
	alerts := Alerts([]report.Finding{
		flaw("a", report.High, "GHSA-1", "CVE-1"), flaw("b", report.High, "GHSA-2"), flaw("c", report.Low, "GO-1", "CVE-1"),
	})
	if len(alerts) != 2 || len(alerts[0].Findings) != 2 || alerts[0].Findings[1].Subject != "c" {
		t.Errorf("got %+v", alerts)
	}
}

func TestDriftBlamesWhoLacksTheNewest(t *testing.T) {
	peer := npm("react", ">=16")
	peer.Scope = dep.Peer
	findings := Drift([]dep.Use{
		{Repository: "both", Reference: npm("react", "9.0.0")}, {Repository: "both", Reference: npm("react", "18.0.0")},
		{Repository: "library", Reference: peer},
		{Repository: "old", Reference: npm("react", "9.0.0")}, {Repository: "old", Reference: npm("unshared", "1.0.0")},
	})
	if len(findings) != 1 || findings[0].Detail.(report.Usage).Lead.Version != "18.0.0" || findings[0].At.Repository != "old" {
		t.Errorf("got %+v", findings)
	}
}

func TestDriftNamesOnlyWhoIsBehind(t *testing.T) {
	for _, c := range []struct {
		specs  []string
		behind []string
	}{
		{[]string{"^4.17.20", "^4.17.21", "4.17.21"}, nil},
		{[]string{"^3.0.0", "^3.0.0", "^4.1.0"}, []string{"^3.0.0", "^3.0.0"}},
		{[]string{"~4.1.0", "^4.0.0", "4.2.0", "*"}, []string{"~4.1.0"}},
	} {
		var uses []dep.Use
		for i, spec := range c.specs {
			uses = append(uses, dep.Use{Repository: strconv.Itoa(i), Reference: npm("lodash", spec)})
		}
		var behind []string
		for _, finding := range Drift(uses) {
			behind = append(behind, finding.Artifact().Spec)
		}
		if !slices.Equal(behind, c.behind) {
			t.Errorf("of %q, %q are behind, want %q", c.specs, behind, c.behind)
		}
	}
}
