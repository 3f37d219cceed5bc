package lockfile

import (
	"cmp"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

// Listing is the [[package]] tables that Cargo's and Python's lockfiles are made of.
type Listing struct {
	*Builder
	Entries []Listed
	named   map[string][]Listed
}

// Listed is one table, and its index in the lock.
type Listed struct {
	*tree.Node
	Name  string
	Index int32
}

// NewListing adds the tables. source gives a table's origin, or says that it is the repository's own.
func NewListing(b *Builder, tables []*tree.Node, source func(*tree.Node) (origin dep.Origin, local bool)) Listing {
	l := Listing{Builder: b, named: make(map[string][]Listed, len(tables))}
	b.Reserve(len(tables))
	for _, table := range tables {
		entry := Listed{table, l.canonical(table.Get("name").Text()), dep.Local}
		// Only pylock.toml may leave out the version, where a commit or an archive stands for it.
		version := cmp.Or(table.Get("version"), table.Get("vcs", "commit-id"), table.Get("archive", "hashes", "sha256")).Text()
		switch origin, local := source(table); {
		case entry.Name == "" || version == "" && !local:
			b.Missing(table.Line)
			continue
		case !local:
			entry.Index = b.Add(table.Get("name").Token(), table.Get("version").Token(), dep.Package{Name: entry.Name, Version: version, Origin: origin})
		}
		l.Entries, l.named[entry.Name] = append(l.Entries, entry), append(l.named[entry.Name], entry)
	}
	return l
}

func (l Listing) canonical(name string) string {
	return dep.Artifact{Type: l.Lock.Type, Name: name}.Canonical().Name
}

// Find gives the entries with a name, and with the version if one is given.
func (l Listing) Find(name, version string) []Listed {
	var found []Listed
	for _, entry := range l.named[l.canonical(name)] {
		if version == "" || entry.Get("version").Text() == version {
			found = append(found, entry)
		}
	}
	return found
}

// Require is Find for a lockfile in which every request has an entry, so that a missing one is a gap.
func (l Listing) Require(name, version string, line int) []Listed {
	found := l.Find(name, version)
	if len(found) == 0 {
		l.Missing(line)
	}
	return found
}

// ConnectAll records that a package needs each of the targets.
func (l Listing) ConnectAll(from Listed, targets []Listed) {
	for _, to := range targets {
		l.Connect(from.Index, to.Index)
	}
}

// NeedAll gives a request, without a range, for each of the targets.
func (l Listing) NeedAll(targets []Listed, scope dep.Scope) []dep.Need {
	needs := make([]dep.Need, len(targets))
	for i, to := range targets {
		needs[i] = l.Need(to.Name, "", to.Index, scope)
	}
	return needs
}

// OfferAll is for a lockfile that does not say what the project asks for.
func (l Listing) OfferAll() { l.Lock.Offers = l.NeedAll(l.Entries, dep.Production) }

// ArchiveOrigin takes a file of PyPI's for the registry's package, though it was asked for by its address.
func ArchiveOrigin(address *tree.Node) dep.Origin {
	if dep.IsPyPIFile(address.Text()) {
		return dep.Registry
	}
	return dep.URL
}
