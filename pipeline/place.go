package pipeline

import (
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
)

// place gives each finding its owners, and the scope of its paths. It returns all the owners that the repositories name.
func place(candidates []candidate, outcomes []outcome, findingLists ...[]report.Finding) []string {
	byName, named := make(map[string]*outcome, len(outcomes)), map[string]bool{}
	for i := range outcomes {
		byName[candidates[i].name] = &outcomes[i]
		for _, owner := range outcomes[i].owners.All() {
			named[owner] = true
		}
	}
	for _, findings := range findingLists {
		for i := range findings {
			if o := byName[findings[i].At.Repository]; o != nil {
				o.place(&findings[i])
			}
		}
	}
	return slices.Sorted(maps.Keys(named))
}

func (o *outcome) place(finding *report.Finding) {
	finding.Owners = o.owners.File(finding.At.File)
	for _, other := range finding.Reach {
		if more := o.owners.File(other.At.File); !slices.Equal(more, finding.Owners) {
			finding.Owners = lists.Distinct(slices.Concat(finding.Owners, more))
		}
	}
	// Drift is found across repositories, where their settings are not at hand.
	if finding.Rule == report.RuleDrift {
		scopes := lists.Map(finding.Reach, func(use report.Impact) report.FindingScope { return o.settings.ScopeOfPath(use.At.File) })
		finding.Scope = max(finding.Scope, slices.Min(scopes))
	}
}
