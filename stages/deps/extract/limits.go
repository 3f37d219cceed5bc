package extract

import (
	"fmt"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// These bound the memory of the readers that keep something for each line or word.
const (
	maxLines = 1_000_000
	// maxStatements is for the files in which every line can be a reference or a gap.
	maxStatements = 200_000
	// maxManifest is for the files that people write, and maxRequirements for those that may list hashes.
	maxManifest     = 2 << 20
	maxRequirements = 16 << 20
)

// withinLines refuses a file that has more lines than a limit.
func withinLines(limit int, parse func(dep.Source, *dep.Facts) error) func(dep.Source, *dep.Facts) error {
	return func(source dep.Source, facts *dep.Facts) error {
		if err := checkLines(source.Text, limit); err != nil {
			return err
		}
		return parse(source, facts)
	}
}

// withinBytes refuses a file that is larger than a limit.
func withinBytes(limit int, parse func(dep.Source, *dep.Facts) error) func(dep.Source, *dep.Facts) error {
	return func(source dep.Source, facts *dep.Facts) error {
		if len(source.Text) > limit {
			return fmt.Errorf("it is over the limit of %d MiB for this kind of file", limit>>20)
		}
		return parse(source, facts)
	}
}

func checkLines(text string, limit int) error {
	if len(text) > limit && strings.Count(text, "\n") > limit {
		return fmt.Errorf("it has more than %d lines", limit)
	}
	return nil
}
