package python

import (
	"cmp"
	"errors"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lockfile"
)

// readPipfileLock reads a table of packages for each category. It records no edges.
func readPipfileLock(b *lockfile.Builder) error {
	root, err := jsondoc.Parse(b.Text)
	if err != nil {
		return err
	}
	b.CheckVersion(root.Get("_meta", "pipfile-spec"), 6)
	if root.Get("default") == nil {
		return errors.New("it is not a Pipenv lockfile: it has no default packages")
	}
	b.Lock.Scoped = true
	for _, category := range root.Entries() {
		for _, entry := range category.Value.Entries() {
			origin, local := pythonSource(entry.Value)
			if category.Key == "_meta" || local {
				continue
			}
			name := dep.Artifact{Type: ecosystem.PythonPackage, Name: entry.Key}.Canonical().Name
			address := dep.WithoutCredentials(cmp.Or(entry.Value.Get("git"), entry.Value.Get("file")).Text())
			version := strings.TrimLeft(entry.Value.Get("version").Text(), "=")
			if version == "" && origin == dep.Registry && address != "" {
				origin = dep.URL // Pipenv records no version for a file, so its address stands in.
			}
			version = cmp.Or(version, address)
			if version == "" {
				b.Facts.Unreadable(entry.Line, "this entry has no version")
				continue
			}
			locked := dep.Package{Name: name, Version: version, Origin: origin, Scope: lockfile.ScopeOf(category.Key == "develop")}
			index := b.Add(entry.KeyToken(), entry.Value.Get("version").Token().Suffix(version), locked)
			b.Offer(name, "", index)
			if b.Details {
				b.Describe(index, "", entry.Value.Get("hashes").Texts()...)
			}
		}
	}
	return nil
}
