package npm

import (
	"cmp"
	"errors"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// readNPM follows https://docs.npmjs.com/cli/configuring-npm/package-lock-json.
func readNPM(b *lockfile.Builder) error {
	root, err := jsondoc.ParseWithout(b.Text, func(_, key string) bool {
		switch key {
		case "engines", "funding", "bin", "cpu", "os", "optional", "peer", "peerDependenciesMeta":
			return true
		default:
			return !b.Details && (key == "integrity" || key == "license")
		}
	})
	if err != nil {
		return err
	}
	b.CheckVersion(root.Get("lockfileVersion"), 3)
	b.Lock.Scoped = true
	packages, nested := root.Get("packages"), root.Get("dependencies")
	switch {
	case len(packages.Entries()) > 0:
		readNPMPackages(b, packages.Entries())
	case nested.Is(tree.Map):
		readNPMNested(b, nested)
	case nested != nil || packages != nil && !packages.Is(tree.Map) || cmp.Or(root.Get("lockfileVersion"), root.Get("name")) == nil:
		return errors.New("it is not an npm lockfile: it has no map of packages or dependencies")
	}
	return nil
}

// readNPMPackages reads versions 2 and 3, whose keys are folders.
func readNPMPackages(b *lockfile.Builder, entries []tree.Field) {
	b.Reserve(len(entries))
	layout := make(installed, len(entries))
	addresses := sync.OnceValue(func() map[string]bool { return requestedAddresses(entries) })
	for _, entry := range entries {
		at, isPackage := npmPlace(entry.Key)
		if !isPackage {
			continue
		}
		if index, ok := addNPMPackage(b, at.name, entry, addresses); ok {
			layout[at] = index
		}
	}
	for _, entry := range entries {
		if at, isPackage := npmPlace(entry.Key); !isPackage {
			needs := layout.needs(b, entry.Key, entry.Value, func(request tree.Field) string { return request.Value.Text() })
			b.Lock.Importers = append(b.Lock.Importers, dep.Importer{Dir: cmp.Or(entry.Key, "."), Needs: needs})
		} else if from, ok := layout[at]; ok {
			layout.connect(b, from, entry.Key, entry.Value)
		}
	}
}

func npmPlace(folder string) (at place, isPackage bool) {
	const modules = "/node_modules/"
	if i := strings.LastIndex(folder, modules); i >= 0 {
		return place{folder[:i], folder[i+len(modules):]}, true
	}
	name, isPackage := strings.CutPrefix(folder, modules[1:])
	return place{"", name}, isPackage
}

func addNPMPackage(b *lockfile.Builder, name string, entry tree.Field, addresses func() map[string]bool) (int32, bool) {
	get := func(key string) string { return entry.Value.Get(key).Text() }
	resolved := get("resolved")
	var source npmspec.Spec
	if !isRegistryArchive(resolved) {
		source = npmspec.Parse(name, resolved)
	}
	if get("link") == "true" || isFolder(source) {
		return dep.Local, true
	}
	// A mirror's address can have any shape, so an archive is told by having been asked for by its address.
	if source.Origin == dep.URL && (strings.Contains(resolved, "/-/") || !source.Local && !addresses()[resolved]) {
		source = npmspec.Spec{}
	}
	version := cmp.Or(get("version"), source.Range)
	if version == "" {
		b.Facts.Unreadable(entry.Line, "this entry has no version")
		return 0, false
	}
	index := b.Add(entry.KeyToken().Suffix(name), entry.Value.Get("version").Token(), dep.Package{
		Name: cmp.Or(get("name"), name), Version: version, Origin: source.Origin, Scope: lockfile.ScopeOf(get("dev") == "true"),
	})
	describeNPMEntry(b, index, entry.Value)
	return index, true
}

// isRegistryArchive knows the address that nearly every entry has, and that is not worth parsing.
func isRegistryArchive(address string) bool {
	return strings.HasPrefix(address, "https://") && strings.HasSuffix(address, ".tgz") && strings.Contains(address, "/-/") &&
		!strings.Contains(address, "github.com/") && !strings.Contains(address, "#")
}

// describeNPMEntry reads the keys that npm and Yarn 1 share.
func describeNPMEntry(b *lockfile.Builder, index int32, entry *tree.Node) {
	if b.Details {
		license := manifest.ScalarOrField(entry.Get("license"), "type")
		b.Describe(index, license.Text(), entry.Get("integrity").Text())
		describeRanges(b, index, entry)
	}
}

func requestedAddresses(entries []tree.Field) map[string]bool {
	addresses := map[string]bool{}
	for _, entry := range entries {
		for request := range npmRequests(entry.Value) {
			if strings.Contains(request.Value.Text(), "://") {
				addresses[request.Value.Text()] = true
			}
		}
	}
	return addresses
}
