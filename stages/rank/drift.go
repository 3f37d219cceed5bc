package rank

import (
	"cmp"
	"fmt"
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
	lead := s.leader()
	leads := map[string]bool{}
	for _, repository := range lead.repositories {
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

func driftFinding(use dep.Use, lead *versionUse) report.Finding {
	others := lead.repositories[0] + " uses"
	if len(lead.repositories) > 1 {
		others = fmt.Sprintf("%s and %d more use", lead.repositories[0], len(lead.repositories)-1)
	}
	return report.Finding{
		Rule: report.RuleDrift, Severity: report.Low, Certainty: report.Affected, At: use.At(use.Repository),
		Key: report.Key(use.Repository, report.RuleDrift, string(use.Type), use.Canonical().Name),
		Message: fmt.Sprintf("%s has %s here, and %s %s.",
			use.Name, cmp.Or(label(use.Reference), "no version"), others, cmp.Or(lead.label, "no version")),
		Detail: report.Usage{Artifact: report.Artifact{
			Type: string(use.Type), Name: use.Name, Spec: use.Spec, Version: use.Reference.InUse(),
		}},
	}
}
