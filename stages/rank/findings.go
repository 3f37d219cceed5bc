// Package rank orders findings and shared artifacts, worst first.
package rank

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// Findings sorts by the worst advisory, then by how many repositories use
// the artifact, then by whether their versions differ.
func Findings(findings []report.Finding, usage Usage) {
	type ranked struct {
		order [6]int32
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
func order(finding report.Finding, usage Usage) [6]int32 {
	artifact := finding.Artifact()
	spread := usage[dep.Artifact{Type: ecosystem.Type(artifact.Type), Name: artifact.Name}.Canonical()]
	flaw := finding.Vulnerability()
	if finding.Rule == report.RuleBreakingChange {
		spread.Repositories = len(finding.Reach)
	}
	var differs int32
	if spread.Differs {
		differs = 1
	}
	return [...]int32{tier(finding), weight(finding.Severity), int32(spread.Repositories), differs, int32(finding.Certainty), int32(flaw.Score * 10)}
}

func tier(finding report.Finding) int32 {
	flaw := finding.Vulnerability()
	switch {
	case finding.Rule == report.RuleDrift || finding.Rule == report.RuleDownstream:
		return 0
	case finding.Rule != report.RuleAdvisory:
		return 1
	case flaw.Unlikely || flaw.Informational != "":
		return 2
	default:
		return 3
	}
}

// weight puts an unscored finding between medium and high, where most advisories fall.
func weight(severity report.Severity) int32 {
	if severity == report.Unscored {
		return 2*int32(report.Medium) + 1
	}
	return 2 * int32(severity)
}
