package rank

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// Drift gives a finding for each repository that lacks the leading version of an
// artifact that it shares. It takes uses in order of repository.
func Drift(uses []dep.Use) []report.Finding {
	var findings []report.Finding
	for _, group := range groupUses(uses) {
		if group.drifts() {
			findings = append(findings, group.laggards()...)
		}
	}
	return findings
}

func (s shared) laggards() []report.Finding {
	leader := s.leader()
	lead := &report.Lead{Version: leader.label, Repositories: leader.repositories}
	leads := map[string]bool{}
	for _, repository := range lead.Repositories {
		leads[repository] = true
	}
	var findings []report.Finding
	for _, use := range s.uses {
		if leads[use.Repository] {
			continue
		}
		if len(findings) == 0 || findings[len(findings)-1].At.Repository != use.Repository {
			findings = append(findings, driftFinding(use, lead))
		}
		last := &findings[len(findings)-1]
		last.Reach = append(last.Reach, report.Impact{At: use.At(use.Repository), Spec: use.Spec})
	}
	return findings
}

// leader is the newest version where versions can be compared, and else the most used. It is pinned if any is.
func (s shared) leader() *versionUse {
	return slices.MaxFunc(s.versions, func(a, b *versionUse) int {
		newer, _ := s.uses[0].Type.Versions().Compare(a.label, b.label)
		return cmp.Or(cmp.Compare(min(a.pinning, version.Partial), min(b.pinning, version.Partial)), newer, len(a.repositories)-len(b.repositories))
	})
}

func driftFinding(use dep.Use, lead *report.Lead) report.Finding {
	artifact := report.Artifact{Type: string(use.Type), Name: use.Name, Spec: use.Spec, Version: use.InUse()}
	return report.Finding{
		Rule: report.RuleDrift, Subject: report.Subject(string(use.Type), use.Canonical().Name),
		Severity: report.Low, Certainty: report.Affected, At: use.At(use.Repository),
		Detail: report.Usage{Artifact: artifact, Wanted: label(use.Reference), Lead: lead},
	}
}
