package reporters

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/blastradius/blastradius/internal/report"
)

// needsAction reports whether a finding is an advisory that surely reaches code which is used, whatever the gate's floor.
func needsAction(finding report.Finding) bool {
	flaw := finding.Vulnerability()
	return finding.Rule == report.RuleAdvisory && finding.Certainty == report.Affected && flaw.Notice() == "" &&
		!flaw.IsUnreachable() && !flaw.IsOnlyCounted()
}

// isCrowded reports whether a list of every package would hide what matters.
func isCrowded(result report.Report) bool {
	const manyRepositories, manyPins = 8, 12
	if len(result.Scope.Repositories) < 2 {
		return false
	}
	pins := map[[2]string]bool{}
	for i := 0; i < len(result.Findings) && len(pins) <= manyPins; i++ {
		if finding := result.Findings[i]; finding.Rule == report.RuleAdvisory {
			pins[[2]string{finding.Declared().Name, finding.Declared().Pin()}] = true
		}
	}
	return len(pins) > manyPins || len(result.Scope.Repositories) >= manyRepositories && len(pins) > mostSteps
}

// tally counts the advisories that need action in one repository.
type tally struct {
	name            string
	failing, urgent int
	byScope         [report.Test + 1]int
	// weight is that of the findings in production.
	weight int
	owners []string
}

// weightOf makes one finding count as much as three of the next lower severity.
func weightOf(finding report.Finding) int {
	return [...]int{report.Low: 1, report.Unscored: 3, report.Medium: 3, report.High: 9, report.Critical: 27}[finding.Severity]
}

// repositoryTallies has those with something to do, worst first. An image counts once, by its worst flaw.
func repositoryTallies(findings []report.Finding) []*tally {
	var tallies []*tally
	byName := map[string]*tally{}
	for _, finding := range oncePerImage(findings) {
		if !needsAction(finding) && !finding.Fails {
			continue
		}
		if byName[finding.At.Repository] == nil {
			byName[finding.At.Repository] = &tally{name: finding.At.Repository}
			tallies = append(tallies, byName[finding.At.Repository])
		}
		byName[finding.At.Repository].add(finding)
	}
	slices.SortStableFunc(tallies, func(a, b *tally) int { return cmp.Or(b.urgent-a.urgent, b.weight-a.weight, b.failing-a.failing) })
	return tallies
}

func (t *tally) add(finding report.Finding) {
	t.byScope[finding.Scope]++
	if finding.IsUrgent() {
		t.urgent++
	}
	if finding.Fails {
		t.failing++
	}
	if finding.Scope == report.Production {
		t.weight += weightOf(finding)
	}
	for _, owner := range finding.Owners {
		if !slices.Contains(t.owners, owner) {
			t.owners = append(t.owners, owner)
		}
	}
}

func repositoryTable(tallies []*tally) table {
	number := func(n int) string { return when(n > 0, strconv.Itoa(n)) }
	return table{
		columns: []string{"Repository", "Failing", "Urgent", "Production", "Development", "Test", "Owners"},
		rows: mapped(tallies, func(t *tally) []string {
			return slices.Concat([]string{t.name, number(t.failing), number(t.urgent)}, mapped(t.byScope[:], number), []string{few(t.owners, 2)})
		}),
	}
}
