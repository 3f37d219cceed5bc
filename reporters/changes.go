package reporters

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

func changeKind(change report.PinChange) string {
	return cmp.Or(when(len(change.From) == 0, "added"), when(len(change.To) == 0, "removed"), "moved")
}

// changeSummary is one or two sentences on a change; empty when none was checked.
func changeSummary(result report.Report) string {
	if result.Scope.Base == "" {
		return ""
	}
	counts := map[string]int{}
	for _, change := range result.Changes {
		counts[changeKind(change)]++
	}
	var parts []string
	for _, verb := range [][2]string{{"moved", "moves"}, {"added", "adds"}, {"removed", "removes"}} {
		if n := counts[verb[0]]; n > 0 {
			parts = append(parts, verb[1]+" "+cmp.Or(when(len(parts) > 0, strconv.Itoa(n)), report.Count(n, "dependency", "dependencies")))
		}
	}
	cleared, added := advisoryCount(result.Cleared), advisoryCount(result.Findings)
	if len(parts) == 0 && cleared+added == 0 {
		return "This change moves no dependency."
	}
	orNone := func(n int) string {
		return cmp.Or(when(n == 0, "no advisory"), report.Count(n, "advisory", "advisories"))
	}
	return "This change " + cmp.Or(strings.Replace(strings.Join(parts, " and "), " and ", ", ", max(len(parts)-2, 0)), "moves no dependency") + ". It clears " + orNone(cleared) + " and brings " + orNone(added) + "."
}

func advisoryCount(findings []report.Finding) int {
	return len(firsts(positionsOf(findings, report.RuleAdvisory), func(i int32) string { return findings[i].Vulnerability().ID }))
}

func clearedTable(result report.Report) table {
	rows := eachPin(result.Cleared, func(pin []report.Finding) []string {
		return []string{pinned(pin[0].Declared()), compactAdvisories(pin), pin[0].Scope.String()}
	})
	return table{title: "Cleared", columns: []string{"Package", "Advisories", "Scope"}, rows: rows}
}

// changeTables shows a move once, however many files make it. The indirect ones are folded away.
func changeTables(result report.Report) []table {
	direct := table{title: "Changed", columns: []string{"Package", "From", "To", "Where"}}
	indirect := table{title: "Changed indirectly", columns: direct.columns, isFolded: true}
	versions := func(list []string) string { return strings.Join(mapped(list, shortHash), ", ") }
	for _, alike := range groupBy(result.Changes, func(c report.PinChange) [4]string { return [4]string{c.Type, c.Name, versions(c.From), versions(c.To)} }) {
		change := alike[0]
		where := words(fileLine(change.At), when(len(alike) > 1, "and "+strconv.Itoa(len(alike)-1)+" more"))
		row := []string{change.Name, cmp.Or(versions(change.From), "(new)"), cmp.Or(versions(change.To), "(removed)"), where}
		if change.Direct {
			direct.rows = append(direct.rows, row)
		} else {
			indirect.rows = append(indirect.rows, row)
		}
	}
	return []table{direct, indirect}
}

// touchedGaps leaves out those that a change has nothing to do with.
func touchedGaps(gaps []report.Gap) []report.Gap {
	return slices.DeleteFunc(slices.Clone(gaps), func(gap report.Gap) bool { return gap.Untouched })
}
