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
	// MaxStatements is for the files in which every line can be a reference or a gap.
	MaxStatements = 200_000
	// MaxManifest is the size limit for the files that people write, and MaxRequirements for those that may list hashes.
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

// CheckLines returns an error for a text that has more lines than a limit.
func CheckLines(text string, limit int) error {
	if len(text) > limit && strings.Count(text, "\n") > limit {
		return fmt.Errorf("it has more than %d lines", limit)
	}
	return nil
}

// Format makes the format of a manifest with a fixed name. People write these, so the size limit is MaxManifest.
func Format(name string, version int, kind ecosystem.Type, parse func(dep.Source, *dep.Facts) error) dep.Format {
	return dep.Named(name, version, kind, WithinBytes(MaxManifest, parse))
}
