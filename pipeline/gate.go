package pipeline

import "github.com/blastradius/blastradius/internal/report"

// Policy says which findings fail the gate.
type Policy struct {
	// FailOn is the lowest severity that fails. An unscored advisory meets any floor.
	FailOn report.Severity
	// FailOnUnknown also fails on findings that are not known to be reachable.
	FailOnUnknown bool
	// Never reports findings without failing on any.
	Never bool
}

// Gate marks the findings that fail, and sets the verdict. An incomplete answer is never a pass or a plain failure.
func Gate(result *report.Report, policy Policy) {
	result.Verdict = report.Pass
	for i := range result.Findings {
		result.Findings[i].Fails = policy.fails(result.Findings[i])
		if result.Findings[i].Fails {
			result.Verdict = report.Fail
		}
	}
	if report.Decisive(result.Gaps) {
		result.Verdict = report.Incomplete
	}
}

// GateDiff is Gate for a diff, which with failOnUnmapped also fails when a changed file maps to no route.
func GateDiff(result *report.Diff, policy Policy, failOnUnmapped bool) {
	result.Gaps = append(result.Gaps, result.Routes.Gaps...)
	Gate(&result.Report, policy)
	result.FailsOnUnmapped = failOnUnmapped && len(result.Routes.Unmapped) > 0
	if result.FailsOnUnmapped && result.Verdict == report.Pass {
		result.Verdict = report.Fail
	}
}

func (p Policy) fails(finding report.Finding) bool {
	flaw := finding.Vulnerability()
	return !p.Never && flaw.Notice() == "" && !flaw.IsUnreachable() && !flaw.IsOnlyCounted() && finding.Severity.Meets(p.FailOn) &&
		(finding.Certainty == report.Affected || p.FailOnUnknown)
}
