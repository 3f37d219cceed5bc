package reporters

import (
	"fmt"
	"iter"
	"slices"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
)

// groupBy keeps the order in which each key first appears, which for findings is their rank.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	position := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := position[k]; !seen {
			position[k], groups = len(groups), append(groups, nil)
		}
		groups[position[k]] = append(groups[position[k]], item)
	}
	return groups
}

// mapped is lists.Map, which nearly every line here needs. It never returns nil, so that JSON lists are never null.
func mapped[T, U any](items []T, convert func(T) U) []U { return lists.Map(items, convert) }

// firsts keeps the first item of each key.
func firsts[T any, K comparable](items []T, key func(T) K) []T { return lists.DistinctBy(items, key) }

func ofRule(findings []report.Finding, rule report.RuleID) (kept []report.Finding) {
	for i := range findings {
		if findings[i].Rule == rule {
			kept = append(kept, findings[i])
		}
	}
	return kept
}

// positionsOf lists where the findings of one rule are.
func positionsOf(findings []report.Finding, rule report.RuleID) []int32 {
	var positions []int32
	for i := range findings {
		if findings[i].Rule == rule {
			positions = append(positions, int32(i))
		}
	}
	return positions
}

// byPin groups the advisories by artifact and version, across repositories, and those of an image by that image. It copies one group at a time.
func byPin(findings []report.Finding) iter.Seq[[]report.Finding] {
	groups := alikeOfRule(findings, report.RuleAdvisory)
	return iter.Seq[[]report.Finding](stream(groups, func(group []int32) []report.Finding { return report.Pick(findings, group) }))
}

// eachPin converts the groups of byPin.
func eachPin[T any](findings []report.Finding, convert func([]report.Finding) T) []T {
	var converted []T
	for pin := range byPin(findings) {
		converted = append(converted, convert(pin))
	}
	return converted
}

// flawsOf gives one finding for each flaw of a pin.
func flawsOf(pin []report.Finding) []report.Finding {
	type sameFlaw struct {
		id        string
		certainty report.Certainty
	}
	// The findings are ranked, so a flaw that one place imports is shown as imported.
	return firsts(pin, func(f report.Finding) sameFlaw { return sameFlaw{f.Vulnerability().ID, f.Certainty} })
}

// placesOf gives one finding for each place of a pin.
func placesOf(pin []report.Finding) []report.Finding {
	return firsts(pin, func(f report.Finding) report.Location { return f.At })
}

func repositoriesOf(findings []report.Finding) []string {
	names := mapped(findings, func(f report.Finding) string { return f.At.Repository })
	slices.Sort(names)
	return slices.Compact(names)
}

// alikeOfRule groups the findings of one rule by artifact and version.
func alikeOfRule(findings []report.Finding, rule report.RuleID) [][]int32 {
	return groupBy(positionsOf(findings, rule), func(i int32) [4]string {
		artifact := findings[i].Declared()
		ending, _ := findings[i].Detail.(report.EndOfLife) // An image can be two products.
		return [4]string{artifact.Type, artifact.Name, artifact.Pin(), ending.Product}
	})
}

// placesOfGroup names the first place, and counts the others and their repositories.
func placesOfGroup(findings []report.Finding, group []int32, several bool) string {
	places, repositories := 0, map[string]bool{}
	for _, i := range group {
		places += max(len(findings[i].Reach), 1)
		repositories[findings[i].At.Repository] = true
	}
	more := words("and", report.Count(places-1, "more place", "more places"), when(len(repositories) > 1, fmt.Sprintf("in %d repositories", len(repositories))))
	return join(", ", shownPlace(findings[group[0]].At, several), when(places > 1, more))
}
