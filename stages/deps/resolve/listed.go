package resolve

import (
	"cmp"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

// listing is the [[package]] tables that Cargo's and Python's lockfiles are made of.
type listing struct {
	*builder
	entries []listed
	named   map[string][]listed
}

// listed is one table, and its index in the lock.
type listed struct {
	*tree.Node
	name  string
	index int32
}

// newListing adds the tables. source gives a table's origin, or says that it is the repository's own.
func newListing(b *builder, tables []*tree.Node, source func(*tree.Node) (origin dep.Origin, local bool)) listing {
	l := listing{builder: b, named: make(map[string][]listed, len(tables))}
	b.reserve(len(tables))
	for _, table := range tables {
		entry := listed{table, l.canonical(table.Get("name").Text()), dep.Local}
		// Only pylock.toml may leave out the version, where a commit or an archive stands for it.
		version := cmp.Or(table.Get("version"), table.Get("vcs", "commit-id"), table.Get("archive", "hashes", "sha256")).Text()
		switch origin, local := source(table); {
		case entry.name == "" || version == "" && !local:
			b.miss(table.Line)
			continue
		case !local:
			entry.index = b.add(table.Get("name").Line, dep.Package{Name: entry.name, Version: version, Origin: origin})
		}
		l.entries, l.named[entry.name] = append(l.entries, entry), append(l.named[entry.name], entry)
	}
	return l
}

func (l listing) canonical(name string) string {
	return dep.Artifact{Type: l.lock.Type, Name: name}.Canonical().Name
}

// find gives the entries with a name, and with the version if one is given.
func (l listing) find(name, version string) []listed {
	var found []listed
	for _, entry := range l.named[l.canonical(name)] {
		if version == "" || entry.Get("version").Text() == version {
			found = append(found, entry)
		}
	}
	return found
}

// require is find for a lockfile in which every request has an entry.
func (l listing) require(name, version string, line int) []listed {
	found := l.find(name, version)
	if len(found) == 0 {
		l.miss(line)
	}
	return found
}

func (l listing) connectAll(from listed, targets []listed) {
	for _, to := range targets {
		l.connect(from.index, to.index)
	}
}

func (l listing) needAll(targets []listed, scope dep.Scope) []dep.Need {
	needs := make([]dep.Need, len(targets))
	for i, to := range targets {
		needs[i] = l.need(to.name, "", to.index, scope)
	}
	return needs
}

// offerAll is for a lockfile that does not say what the project asks for.
func (l listing) offerAll() { l.lock.Offers = l.needAll(l.entries, dep.Production) }

// archiveOrigin takes a file of PyPI's for the registry's package, though it was asked for by its address.
func archiveOrigin(address *tree.Node) dep.Origin {
	if dep.IsPyPIFile(address.Text()) {
		return dep.Registry
	}
	return dep.URL
}
