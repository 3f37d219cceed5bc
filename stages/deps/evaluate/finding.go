package evaluate

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// pinFindings gives a finding for each verdict. They share what is known of the pin.
func pinFindings(repository string, pin *dep.Pin, exposure *report.Exposure, answer answer) []report.Finding {
	reach := slices.Clip(reachOf(repository, pin))
	findings := make([]report.Finding, len(answer.verdicts))
	for i, v := range answer.verdicts {
		findings[i] = report.Finding{
			Rule: report.RuleAdvisory, Subject: answer.subject, Severity: v.severity, Certainty: v.certainty, Scope: pin.FindingScope,
			At: pin.At(repository), Reach: reach, Detail: report.Vulnerability{Flaw: v.Flaw, Exposure: exposure},
		}
	}
	return findings
}

func artifactOf(ref dep.Reference) report.Artifact {
	return report.Artifact{Type: string(ref.Type), Name: ref.Name, Spec: ref.Spec, Version: ref.InUse()}
}

func reachOf(repository string, pin *dep.Pin) []report.Impact {
	var reach []report.Impact
	for _, user := range pin.Users {
		reach = append(reach, report.Impact{At: user.At(repository), Spec: user.Spec})
	}
	return reach
}

// findings holds one finding for each key.
type findings struct {
	list   []report.Finding
	places map[findingKey]int
}

type findingKey struct{ subject, flaw, file string }

// add merges a repeat into the earlier finding. The surer of the two stands, and production before development.
func (f *findings) add(finding report.Finding) {
	key := findingKey{finding.Subject, finding.Vulnerability().ID, finding.At.File}
	i, repeat := f.places[key]
	if !repeat {
		if f.places == nil {
			f.places = map[findingKey]int{}
		}
		f.places[key] = len(f.list)
		f.list = append(f.list, finding)
		return
	}
	reach := append(f.list[i].Reach, finding.Reach...) //nolint:gocritic // It is stored below, in whichever finding stands.
	scope := min(finding.Scope, f.list[i].Scope)
	if cmp.Or(cmp.Compare(finding.Certainty, f.list[i].Certainty), weight(finding)-weight(f.list[i])) > 0 {
		f.list[i] = finding
	}
	f.list[i].Reach, f.list[i].Scope = reach, scope
}

func weight(finding report.Finding) int {
	if flaw := finding.Vulnerability(); flaw.Dev || flaw.Unlikely {
		return 0
	}
	return 1
}
