package pipeline

import (
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// subtract keeps the findings that a change adds. One that moved to another file or version is not added.
// A second copy is, and so is one that became more certain, left development, or left an ignored folder.
func subtract(head, base []report.Finding, isIgnored func(report.Finding) bool) []report.Finding {
	sameKey := func(h, b report.Finding) bool { return h.Key == b.Key }
	isWorse := func(h, b report.Finding) bool {
		return h.Certainty > b.Certainty || isDevelopment(b) && !isDevelopment(h) || isIgnored(b) && !isIgnored(h)
	}
	existing := map[kin][]report.Finding{}
	for _, finding := range base {
		existing[kinOf(finding)] = append(existing[kinOf(finding)], finding)
	}
	for _, isSame := range []func(h, b report.Finding) bool{sameKey, sameFlaw} {
		head = slices.DeleteFunc(slices.Clone(head), func(h report.Finding) bool {
			earlier := existing[kinOf(h)]
			i := slices.IndexFunc(earlier, func(b report.Finding) bool { return isSame(h, b) && !isWorse(h, b) })
			if i >= 0 {
				existing[kinOf(h)] = slices.Delete(earlier, i, i+1)
			}
			return i >= 0
		})
	}
	return head
}

func isDevelopment(finding report.Finding) bool {
	flaw, _ := finding.Detail.(report.Vulnerability)
	return flaw.Dev
}

// kin is what a finding keeps when its pin moves.
type kin struct {
	repository string
	rule       report.RuleID
	artifact   dep.Artifact
}

func kinOf(finding report.Finding) kin {
	return kin{finding.At.Repository, finding.Rule, artifactOf(finding)}
}

// sameFlaw reports whether every record that matches now matched before.
func sameFlaw(head, base report.Finding) bool {
	now, _ := head.Detail.(report.Vulnerability)
	before, _ := base.Detail.(report.Vulnerability)
	return !slices.ContainsFunc(now.Records, func(id string) bool { return !slices.Contains(before.Records, id) })
}

func artifactOf(finding report.Finding) dep.Artifact {
	artifact := finding.Artifact()
	return dep.Artifact{Type: ecosystem.Type(artifact.Type), Name: artifact.Name}.Canonical()
}
