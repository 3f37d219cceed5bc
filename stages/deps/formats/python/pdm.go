package python

import (
	"cmp"
	"errors"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
)

func readPDM(b *lockfile.Builder) error {
	root, err := tomldoc.Parse(b.Text)
	if err != nil {
		return err
	}
	b.CheckVersion(root.Get("metadata", "lock_version"), 4)
	packages := lockfile.NewListing(b, root.Get("package").Elements(), pythonSource)
	describePackages(packages, root)
	for _, entry := range packages.Entries {
		for _, item := range entry.Get("dependencies").Elements() {
			requirement := item.Text()
			name := requirement[:strings.IndexAny(requirement+" ", " [(<>=!~;@")]
			if strings.ContainsAny(requirement, ";@:") {
				packages.ConnectAll(entry, packages.Find(name, "")) // A marker may rule it out.
			} else {
				packages.ConnectAll(entry, packages.Require(name, "", item.Line))
			}
		}
	}
	packages.OfferAll()
	if root.Get("metadata") == nil {
		return errors.New("it has no [metadata] table: the file is truncated, so generate it again")
	}
	return nil
}

// pythonSource reads the keys that PDM and Pipenv share.
func pythonSource(entry *tree.Node) (dep.Origin, bool) {
	switch file := entry.Get("file").Text(); {
	case entry.Get("git") != nil:
		return dep.Git, false
	case entry.Get("url") != nil || strings.HasPrefix(file, "http"):
		return lockfile.ArchiveOrigin(cmp.Or(entry.Get("url"), entry.Get("file"))), false
	default:
		return dep.Registry, entry.Get("path") != nil || file != ""
	}
}
