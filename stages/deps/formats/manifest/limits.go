package manifest

import (
	"fmt"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// These bound the memory of the readers that keep something for each line or word.
const (
	MaxLines = 1_000_000
	// maxStatements is for the files in which every line can be a reference or a gap.
	MaxStatements = 200_000
	// maxManifest is for the files that people write, and maxRequirements for those that may list hashes.
	MaxManifest     = 2 << 20
	MaxRequirements = 16 << 20
)

// WithinLines refuses a file that has more lines than a limit.
func WithinLines(limit int, parse func(dep.Source, *dep.Facts) error) func(dep.Source, *dep.Facts) error {
	return func(source dep.Source, facts *dep.Facts) error {
		if err := CheckLines(source.Text, limit); err != nil {
			return err
		}
		return parse(source, facts)
	}
}

// WithinBytes refuses a file that is larger than a limit.
func WithinBytes(limit int, parse func(dep.Source, *dep.Facts) error) func(dep.Source, *dep.Facts) error {
	return func(source dep.Source, facts *dep.Facts) error {
		if len(source.Text) > limit {
			return fmt.Errorf("it is over the limit of %d MiB for this kind of file", limit>>20)
		}
		return parse(source, facts)
	}
}

func CheckLines(text string, limit int) error {
	if len(text) > limit && strings.Count(text, "\n") > limit {
		return fmt.Errorf("it has more than %d lines", limit)
	}
	return nil
}

// HandWritten is the format of a manifest that people write, and that is therefore small.
func HandWritten(name string, version int, kind ecosystem.Type, parse func(dep.Source, *dep.Facts) error) dep.Format {
	return dep.Named(name, version, kind, WithinBytes(MaxManifest, parse))
}
