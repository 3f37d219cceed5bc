package lockfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// readerVersion is the Format.Version of every lockfile, since their readers share a builder.
const readerVersion = 3

// maxPackages bounds what later stages keep for one lockfile.
const maxPackages = 200_000

// Format makes the format of a reader. What it built before an error is kept.
func Format(name string, kind ecosystem.Type, read func(*Builder) error) dep.Format {
	format := dep.Named(name, readerVersion, kind, func(source dep.Source, facts *dep.Facts) error {
		if strings.TrimSpace(source.Text) == "" {
			return errors.New("the file is empty: run the package manager's install to fill it")
		}
		b := NewBuilder(kind)
		b.Source, b.Facts = source, facts
		err := read(b)
		if len(b.Lock.Packages) > maxPackages {
			return fmt.Errorf("it has more than %d packages", maxPackages)
		}
		b.finish()
		return err
	})
	format.Lockfile = true
	return format
}
