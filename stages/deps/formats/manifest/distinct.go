package manifest

import (
	"github.com/blastradius/blastradius/internal/dep"
)

// Distinct keeps one of each fact, where anchors or a matrix lead to the same line many times.
func Distinct(parse func(dep.Source, *dep.Facts) error) func(dep.Source, *dep.Facts) error {
	return func(source dep.Source, facts *dep.Facts) error {
		err := parse(source, facts)
		facts.References, facts.Gaps = withoutRepeats(facts.References), withoutRepeats(facts.Gaps)
		return err
	}
}

func withoutRepeats[T comparable](all []T) []T {
	kept, seen := all[:0], map[T]bool{}
	for _, one := range all {
		if !seen[one] {
			kept, seen[one] = append(kept, one), true
		}
	}
	return kept
}
