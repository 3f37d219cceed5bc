package manifest

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
)

// Distinct keeps one of each fact, where anchors or a matrix lead to the same line many times.
func Distinct(parse func(dep.Source, *dep.Facts) error) func(dep.Source, *dep.Facts) error {
	return func(source dep.Source, facts *dep.Facts) error {
		err := parse(source, facts)
		facts.References, facts.Gaps = lists.Distinct(facts.References), lists.Distinct(facts.Gaps)
		return err
	}
}
