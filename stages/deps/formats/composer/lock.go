package composer

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
)

// entry is a package of the lockfile, and its index.
type entry struct {
	*tree.Node
	index int32
}

func readLock(b *lockfile.Builder) error {
	root, err := jsondoc.Parse(b.Text)
	if err != nil {
		return err
	}
	if !root.Get("packages").Is(tree.List) {
		return errors.New("it has no list of packages: run `composer update --lock`")
	}
	b.Lock.Scoped = true
	listed := slices.Concat(root.Get("packages").Elements(), root.Get("packages-dev").Elements())
	// Only a package from the public repository or a mirror of it has a notification-url. Old lockfiles have none at all.
	tellsOrigin := slices.ContainsFunc(listed, func(node *tree.Node) bool { return node.Get("notification-url") != nil })
	var entries []entry
	for i, node := range listed {
		locked := dep.Package{Scope: lockfile.ScopeOf(i >= len(root.Get("packages").Elements()))}
		if tellsOrigin && node.Get("notification-url") == nil {
			locked.Origin = dep.PrivateRegistry
		}
		entries = append(entries, entry{node, addPackage(b, node, locked)})
	}
	connect(b, entries)
	return nil
}

func addPackage(b *lockfile.Builder, node *tree.Node, locked dep.Package) int32 {
	name, version := node.Get("name"), node.Get("version")
	if name.Text() == "" || version.Text() == "" {
		b.Missing(node.Line)
		return dep.Local
	}
	if node.Get("dist", "type").Text() == "path" {
		return dep.Local
	}
	if strings.HasSuffix(version.Text(), "x-dev") {
		b.Facts.Unresolved(version.Line, "%s is locked to a commit of a branch, which may be older than the branch's latest fixes", name.Text())
	}
	locked.Name, locked.Version = name.Text(), version.Text()
	index := b.Add(name.Token(), version.Token(), locked)
	b.Describe(index, strings.Join(node.Get("license").Texts(), " OR "), "sha1:"+node.Get("dist", "shasum").Text())
	return index
}

// connect also meets a request with the package that replaces or provides the one that it names.
func connect(b *lockfile.Builder, entries []entry) {
	providers := map[string]int32{}
	for _, e := range entries {
		for _, field := range slices.Concat(e.Get("provide").Entries(), e.Get("replace").Entries()) {
			providers[strings.ToLower(field.Key)] = e.index
		}
	}
	for _, e := range entries {
		delete(providers, strings.ToLower(e.Get("name").Text()))
	}
	for _, name := range slices.Sorted(maps.Keys(providers)) {
		b.Lock.Offers = append(b.Lock.Offers, dep.Need{Name: name, Package: providers[name], Forced: true})
	}
	for _, e := range entries {
		providers[strings.ToLower(e.Get("name").Text())] = e.index
		b.Offer(e.Get("name").Text(), "", e.index)
	}
	for _, e := range entries {
		var needs []dep.Need
		for _, field := range e.Get("require").Entries() {
			if to, ok := providers[strings.ToLower(field.Key)]; ok {
				needs = append(needs, b.Need(field.Key, field.Value.Text(), to, dep.Production))
			}
		}
		if e.index == dep.Local {
			b.Lock.Importers = append(b.Lock.Importers, dep.Importer{Name: strings.ToLower(e.Get("name").Text()), Needs: needs})
			continue
		}
		for _, need := range needs {
			b.Connect(e.index, need.Package)
		}
	}
}
