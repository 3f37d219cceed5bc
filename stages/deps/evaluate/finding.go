package evaluate

import (
	"cmp"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

func (v verdict) finding(repository string, pin *dep.Pin, paths [][]string) report.Finding {
	v.Artifact, v.Paths, v.Dev = artifactOf(pin.Reference), paths, pin.Scope == dep.Development
	return report.Finding{
		Rule: report.RuleAdvisory, Severity: v.severity, Certainty: v.certainty, Message: v.message(),
		Key: report.Key(repository, report.RuleAdvisory, string(pin.Type), pin.Canonical().Name+"@"+v.Artifact.Pin(), v.ID, pin.File),
		At:  pin.At(repository), Reach: reachOf(repository, pin), Detail: v.Vulnerability,
	}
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
	places map[string]int
}

// add merges a repeat into the earlier finding. The surer of the two stands, and production before development.
func (f *findings) add(finding report.Finding) {
	i, repeat := f.places[finding.Key]
	if !repeat {
		if f.places == nil {
			f.places = map[string]int{}
		}
		f.places[finding.Key], f.list = len(f.list), append(f.list, finding)
		return
	}
	reach := append(f.list[i].Reach, finding.Reach...) //nolint:gocritic // It is stored below, in whichever finding stands.
	if cmp.Or(cmp.Compare(finding.Certainty, f.list[i].Certainty), weight(finding)-weight(f.list[i])) > 0 {
		f.list[i] = finding
	}
	f.list[i].Reach = reach
}

func weight(finding report.Finding) int {
	if flaw, _ := finding.Detail.(report.Vulnerability); flaw.Dev || flaw.Unlikely {
		return 0
	}
	return 1
}
