package report

import (
	"iter"
	"slices"
)

// ByRepository splits a report into one for each repository examined, in the order of Scope.
// A gap that names none of them goes into all of them.
func (r Report) ByRepository() iter.Seq[Report] {
	positions, gaps := map[string][]int32{}, map[string][]Gap{}
	examined := map[string]bool{}
	for _, name := range r.Scope.Repositories {
		examined[name] = true
	}
	for i := range r.Findings {
		name := r.Findings[i].At.Repository
		positions[name] = append(positions[name], int32(i))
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
	return func(yield func(Report) bool) {
		for _, name := range r.Scope.Repositories {
			part := Report{
				Findings: Pick(r.Findings, positions[name]), Ignored: ignored[name], Gaps: slices.Concat(gaps[""], gaps[name]),
				Scope: Scope{Repositories: []string{name}, Parts: r.Scope.Parts},
			}
			if !yield(part) {
				return
			}
		}
	}
}

// Pick copies the findings at some positions. Grouping by position keeps a large report from being copied whole.
func Pick(findings []Finding, positions []int32) []Finding {
	picked := make([]Finding, len(positions))
	for i, position := range positions {
		picked[i] = findings[position]
	}
	return picked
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
