// Package rank orders findings and shared artifacts, worst first.
package rank

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// Findings puts malware and known exploits first, and then production before the rest. Within each it sorts by severity,
// by how many repositories use the artifact, and by whether their versions differ.
func Findings(findings []report.Finding, usage Usage) {
	type ranked struct {
		order [9]int32
		index int
	}
	ranks := make([]ranked, len(findings))
	for i, finding := range findings {
		ranks[i] = ranked{order(finding, usage), i}
	}
	slices.SortFunc(ranks, func(a, b ranked) int {
		if c := slices.Compare(b.order[:], a.order[:]); c != 0 {
			return c
		}
		return cmp.Or(report.CompareKeys(&findings[a.index], &findings[b.index]), a.index-b.index)
	})
	// Each cycle of the permutation is turned in place, since a copy of a whole index's findings is large.
	for start := range ranks {
		at := start
		for ranks[at].index != start {
			from := ranks[at].index
			findings[at], findings[from] = findings[from], findings[at]
			ranks[at].index, at = at, from
		}
		ranks[at].index = at
	}
}

// order lists what decides a finding's place, larger first.
func order(finding report.Finding, usage Usage) [9]int32 {
	artifact := finding.Declared()
	spread := usage[dep.Artifact{Type: ecosystem.Type(artifact.Type), Name: artifact.Name}.Canonical()]
	flaw := finding.Vulnerability()
	if finding.Rule == report.RuleBreakingChange {
		spread.Repositories = len(finding.Reach)
	}
	var differs int32
	if spread.Differs {
		differs = 1
	}
	return [...]int32{
		tier(finding), scopeWeight(finding), weight(finding.Severity), int32(spread.Repositories), differs,
		int32(finding.Certainty), importWeight(flaw), int32(flaw.Score * 10), int32(flaw.EPSS * 1e6),
	}
}

func tier(finding report.Finding) int32 {
	flaw := finding.Vulnerability()
	isLikelyNewer := finding.Certainty != report.Affected && flaw.Artifact.Type == string(ecosystem.GoModule) && ecosystem.IsGoRelease(flaw.Artifact.Name)
	switch {
	case finding.Rule == report.RuleDrift || finding.Rule == report.RuleDownstream:
		return 0
	case finding.Rule != report.RuleAdvisory:
		return 1
	case flaw.Unlikely || flaw.Notice() != "" || flaw.IsUnreachable() || flaw.IsOnlyCounted() || isLikelyNewer:
		return 2
	case finding.IsUrgent():
		return 4
	default:
		return 3
	}
}

func scopeWeight(finding report.Finding) int32 { return int32(report.Test - finding.Scope) }

// importWeight puts a package of which nothing is known beside one that only tests import.
func importWeight(flaw report.Vulnerability) int32 {
	if flaw.Import == nil {
		return int32(report.TestsImport)
	}
	return int32(flaw.Import.By)
}

// weight puts an unscored finding between medium and high, where most advisories fall.
func weight(severity report.Severity) int32 {
	if severity == report.Unscored {
		return 2*int32(report.Medium) + 1
	}
	return 2 * int32(severity)
}
