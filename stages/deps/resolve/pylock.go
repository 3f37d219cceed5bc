package resolve

import (
	"errors"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
)

func isPylock(file string) bool {
	return strings.HasSuffix(file, ".toml") && strings.HasPrefix(path.Base(file), "pylock.")
}

// readPylock follows https://peps.python.org/pep-0751/.
func readPylock(b *builder) error {
	root, err := tomldoc.Parse(b.Text)
	if err != nil {
		return err
	}
	if b.checkVersion(root.Get("lock-version"), 1); root.Get("lock-version") == nil {
		return errors.New("it is not a Python lockfile: it has no lock-version")
	}
	packages := newListing(b, root.Get("packages").Elements(), pylockSource)
	for _, entry := range packages.entries {
		for _, item := range entry.Get("dependencies").Elements() {
			packages.connectAll(entry, packages.find(item.Get("name").Text(), item.Get("version").Text()))
		}
	}
	packages.offerAll()
	return nil
}

func pylockSource(entry *tree.Node) (dep.Origin, bool) {
	switch {
	case entry.Get("vcs") != nil:
		return dep.Git, false
	case entry.Get("archive") != nil:
		return archiveOrigin(entry.Get("archive", "url")), false
	default:
		return dep.Registry, entry.Get("directory") != nil
	}
}
