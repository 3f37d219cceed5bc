package python

import (
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
)

func readPoetry(b *lockfile.Builder) error {
	root, err := tomldoc.Parse(b.Text)
	if err != nil {
		return err
	}
	b.CheckVersion(root.Get("metadata", "lock-version"), 2)
	packages := lockfile.NewListing(b, root.Get("package").Elements(), poetrySource)
	describePackages(packages, root)
	for _, entry := range packages.Entries {
		for _, request := range entry.Get("dependencies").Entries() {
			packages.ConnectAll(entry, packages.Find(request.Key, ""))
		}
		// Poetry 1.5 to 1.8 write neither key.
		groups := append(entry.Get("groups").Texts(), entry.Get("category").Text())
		if groups[0] != "" && entry.Index != dep.Local {
			b.Lock.Scoped = true
			b.Lock.Packages[entry.Index].Scope = lockfile.ScopeOf(!slices.Contains(groups, "main"))
		}
	}
	packages.OfferAll()
	if root.Get("metadata") == nil {
		return errors.New("it does not end in a [metadata] table: the file is truncated, so generate it again")
	}
	return nil
}

// poetrySource takes a "legacy" index for a mirror. Only the manifest says when it is not one.
func poetrySource(entry *tree.Node) (dep.Origin, bool) {
	switch kind := entry.Get("source", "type").Text(); kind {
	case "git":
		return dep.Git, false
	case "url", "file":
		return lockfile.ArchiveOrigin(entry.Get("source", "url")), false
	default:
		return dep.Registry, kind == "directory"
	}
}
