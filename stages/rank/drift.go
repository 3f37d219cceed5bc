package rank

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// Drift gives a finding for each repository that is behind the leading version of an artifact that it shares.
// It takes uses in order of repository, in one list or several.
func Drift(lists ...[]dep.Use) []report.Finding {
	var findings []report.Finding
	for _, group := range groupUses(lists...) {
		if group.drifts() {
			findings = append(findings, group.laggards()...)
		}
	}
	return findings
}

func (s shared) laggards() []report.Finding {
	scheme, leader := s.uses[0].Type.Versions(), s.leader()
	lead := &report.Lead{Version: leader.label, Repositories: leader.repositories}
	newest := leader.wanted.Floor(scheme)
	_, isOrdered := scheme.Compare(newest, newest)
	// A repository that keeps up in one place has the version, and is not named for another.
	keepsUp := map[string]bool{}
	behind := map[string]bool{}
	for _, used := range s.versions {
		behind[used.label] = used.wanted.Behind(scheme, newest) || !isOrdered && used != leader && used.pinning != version.Unpinned
		for _, repository := range used.repositories {
			keepsUp[repository] = keepsUp[repository] || used == leader
		}
	}
	subject := report.Subject(string(s.uses[0].Type), s.uses[0].Canonical().Name)
	var findings []report.Finding
	for _, use := range s.uses {
		if keepsUp[use.Repository] || !behind[label(use.Reference)] {
			continue
		}
		if len(findings) == 0 || findings[len(findings)-1].At.Repository != use.Repository {
			findings = append(findings, driftFinding(use, subject, lead))
		}
		last := &findings[len(findings)-1]
		last.Reach = append(last.Reach, report.Impact{At: use.At(use.Repository), Spec: use.Spec})
		last.Scope = min(last.Scope, use.Scope.InReport())
	}
	return findings
}

// leader is the version, or the start of a range, that is newest. Where none can be ordered, it is the most used of those that are pinned.
func (s shared) leader() *versionUse {
	scheme := s.uses[0].Type.Versions()
	standing := func(used *versionUse) int {
		floor := used.wanted.Floor(scheme)
		if _, isOrdered := scheme.Compare(floor, floor); isOrdered && used.pinning != version.Unpinned {
			return int(version.SHA) + 1
		}
		return int(min(used.pinning, version.Partial))
	}
	return slices.MaxFunc(s.versions, func(a, b *versionUse) int {
		newer, _ := scheme.Compare(a.wanted.Floor(scheme), b.wanted.Floor(scheme))
		return cmp.Or(standing(a)-standing(b), newer, len(a.repositories)-len(b.repositories))
	})
}

func driftFinding(use *dep.Use, subject string, lead *report.Lead) report.Finding {
	artifact := report.Artifact{Type: string(use.Type), Name: use.Name, Spec: use.Spec, Version: use.InUse()}
	return report.Finding{
		Rule: report.RuleDrift, Subject: subject,
		Severity: report.Low, Certainty: report.Affected, Scope: use.Scope.InReport(), At: use.At(use.Repository),
		Detail: report.Usage{Artifact: artifact, Wanted: label(use.Reference), Lead: lead},
	}
}
