package report

import "slices"

// ByRepository splits a report into one for each repository examined, in the order of Scope.
// A gap that names none of them goes into all of them.
func (r Report) ByRepository() []Report {
	findings, gaps := map[string][]Finding{}, map[string][]Gap{}
	examined := map[string]bool{}
	for _, name := range r.Scope.Repositories {
		examined[name] = true
	}
	for _, finding := range r.Findings {
		findings[finding.At.Repository] = append(findings[finding.At.Repository], finding)
	}
	ignored := map[string][]Ignored{}
	for _, one := range r.Ignored {
		name := one.Finding.At.Repository
		ignored[name] = append(ignored[name], one)
	}
	for _, gap := range r.Gaps {
		name := gap.At.Repository
		if !examined[name] {
			name = ""
		}
		gaps[name] = append(gaps[name], gap)
	}
	var parts []Report
	for _, name := range r.Scope.Repositories {
		parts = append(parts, Report{
			Findings: findings[name], Ignored: ignored[name], Gaps: slices.Concat(gaps[""], gaps[name]),
			Scope: Scope{Repositories: []string{name}, Parts: r.Scope.Parts},
		})
	}
	return parts
}

// Of finds the report in a document that has findings.
func Of(doc Document) (Report, bool) {
	if holder, ok := doc.(interface{ report() Report }); ok {
		return holder.report(), true
	}
	return Report{}, false
}

// report is promoted to every document that embeds a Report.
func (r Report) report() Report { return r }
