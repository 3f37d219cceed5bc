package reporters

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
)

// mostSteps is how many upgrades an overview names.
const mostSteps = 5

// step is one package to move or remove, wherever it is.
type step struct {
	name string
	// findings are ranked, and all are as pressing as the first: urgent, or of its scope.
	findings []report.Finding
}

// packageToMove is the one direct dependency that brings a package in, and else the package itself.
// An urgent finding is always named by its own package.
func packageToMove(finding report.Finding) string {
	if parents := finding.Vulnerability().Parents(); len(parents) == 1 && !finding.IsUrgent() {
		return parents[0]
	}
	return finding.Declared().Name
}

// firstSteps picks malware and known exploits, then production before the rest. Within each, it picks what clears the most.
func firstSteps(findings []report.Finding) []step {
	type candidate struct {
		positions []int32
		worth     int
	}
	positions := slices.DeleteFunc(positionsOf(findings, report.RuleAdvisory), func(i int32) bool {
		return !needsAction(findings[i]) || fixOf(findings[i].Vulnerability()) == "" && !findings[i].IsUrgent()
	})
	var candidates []candidate
	for _, group := range groupBy(positions, func(i int32) [2]string { return [2]string{findings[i].Declared().Type, packageToMove(findings[i])} }) {
		scope := findings[group[0]].Scope
		group = slices.DeleteFunc(group, func(i int32) bool { return findings[i].Scope > scope && !findings[i].IsUrgent() })
		candidates = append(candidates, candidate{group, worthOf(findings, group)})
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(pressure(findings[b.positions[0]])-pressure(findings[a.positions[0]]), b.worth-a.worth)
	})
	return mapped(candidates[:min(len(candidates), mostSteps)], func(c candidate) step {
		return step{packageToMove(findings[c.positions[0]]), report.Pick(findings, c.positions)}
	})
}

// worthOf counts a flaw once in a repository, however many of its lockfiles have it. Of an image it counts the worst few.
func worthOf(findings []report.Finding, positions []int32) (worth int) {
	counted := map[string]int{}
	for _, i := range firsts(positions, func(i int32) [2]string { return [2]string{findings[i].At.Repository, findings[i].Vulnerability().ID} }) {
		counted[findings[i].At.Repository]++
		if !inImage(findings[i]) || counted[findings[i].At.Repository] <= worstFlaws {
			worth += weightOf(findings[i])
		}
	}
	return worth
}

// pressure puts malware anywhere before an exploited flaw, since malware runs wherever it is installed.
func pressure(finding report.Finding) int {
	const levels = int(report.Test) + 1
	level := int(report.Test - finding.Scope)
	switch {
	case finding.IsUrgent() && finding.Vulnerability().Malware:
		return level + 2*levels
	case finding.IsUrgent():
		return level + levels
	default:
		return level
	}
}

// action is what to do, as in "upgrade qs 6.7.0 to 6.14.1".
func (s step) action() string {
	if inImage(s.findings[0]) {
		tags := groupBy(s.findings, report.Finding.Declared)
		return pinned(tags[0][0].Declared()) + ": " + newImageEntry(tags[0]).wayOut() + when(len(tags) > 1, " (and "+report.Count(len(tags)-1, "more tag", "more tags")+")")
	}
	names := lists.Distinct(mapped(s.findings, func(f report.Finding) string { return f.Artifact().Name }))
	brought := slices.DeleteFunc(names, func(name string) bool { return name == s.name })
	if len(brought) > 0 {
		return "update " + s.name + ", which brings in " + few(brought, 2)
	}
	kind := ecosystem.Type(s.findings[0].Artifact().Type)
	versions := lists.Distinct(mapped(s.findings, func(f report.Finding) string { return shortHash(f.Artifact().Pin()) }))
	subject := words(when(kind == ecosystem.GoModule && ecosystem.IsGoRelease(s.name), "Go's"), s.name, when(len(versions) == 1, versions[0]))
	targets := lists.Distinct(mapped(s.findings, func(f report.Finding) string { return fixOf(f.Vulnerability()) }))
	targets = slices.DeleteFunc(targets, func(target string) bool { return target == "" })
	if len(targets) == 0 {
		return "remove " + subject
	}
	slices.SortStableFunc(targets, func(a, b string) int {
		order, _ := kind.Versions().Compare(b, a)
		return order
	})
	return "upgrade " + subject + " to " + targets[0] + when(len(targets) > 1, " (older lines: "+few(targets[1:], 2)+")")
}

// why names the worst flaw, and counts the rest.
func (s step) why() string {
	worst := s.findings[0]
	others := advisoryCount(s.findings) - 1
	return words(severityLabel(worst), worst.Vulnerability().ID, parenthesised(marks(worst)), when(others > 0, "and "+strconv.Itoa(others)+" more"))
}

// where names the repositories, and the parents if the package has several.
func (s step) where() string {
	repositories := lists.Distinct(mapped(s.findings, func(f report.Finding) string { return f.At.Repository }))
	var parents []string
	for _, finding := range placesOf(s.findings) {
		if finding.Artifact().Name == s.name {
			parents = append(parents, finding.Vulnerability().Parents()...)
		}
	}
	return join("; ", s.findings[0].Scope.String()+" in "+few(repositories, mostFlaws), when(len(parents) > 0, "comes in through "+few(lists.Distinct(parents), 2)))
}

func stepsTable(steps []step) table {
	rows := mapped(steps, func(s step) []string { return mapped([]string{s.action(), s.why(), s.where()}, report.Plain) })
	return table{title: "Do first", columns: []string{"Step", "Clears", "Where"}, rows: rows}
}
