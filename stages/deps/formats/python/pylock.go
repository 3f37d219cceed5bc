package python

import (
	"errors"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
)

func isPylock(file string) bool {
	return strings.HasSuffix(file, ".toml") && strings.HasPrefix(path.Base(file), "pylock.")
}

// readPylock follows https://peps.python.org/pep-0751/.
func readPylock(b *lockfile.Builder) error {
	root, err := tomldoc.Parse(b.Text)
	if err != nil {
		return err
	}
	b.CheckVersion(root.Get("lock-version"), 1)
	if root.Get("lock-version") == nil {
		return errors.New("it is not a Python lockfile: it has no lock-version")
	}
	packages := lockfile.NewListing(b, root.Get("packages").Elements(), pylockSource)
	describePackages(packages, root)
	for _, entry := range packages.Entries {
		for _, item := range entry.Get("dependencies").Elements() {
			packages.ConnectAll(entry, packages.Find(item.Get("name").Text(), item.Get("version").Text()))
		}
	}
	packages.OfferAll()
	return nil
}

func pylockSource(entry *tree.Node) (dep.Origin, bool) {
	switch {
	case entry.Get("vcs") != nil:
		return dep.Git, false
	case entry.Get("archive") != nil:
		return lockfile.ArchiveOrigin(entry.Get("archive", "url")), false
	default:
		return dep.Registry, entry.Get("directory") != nil
	}
}
