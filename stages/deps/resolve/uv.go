package resolve

import (
	"cmp"
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
)

func readUV(b *builder) error {
	root, err := tomldoc.Parse(b.Text)
	if err != nil {
		return err
	}
	if b.checkVersion(root.Get("version"), 1); root.Get("version") == nil {
		return errors.New("it is not a uv lockfile: it has no version")
	}
	packages := newListing(b, slices.Concat(root.Get("package").Elements(), root.Get("distribution").Elements()), uvSource)
	for _, entry := range packages.entries {
		production := uvTargets(packages, entry.Get("dependencies"), entry.Get("optional-dependencies"))
		if entry.index != dep.Local {
			packages.connectAll(entry, production)
			continue
		}
		development := uvTargets(packages, nil, entry.Get("dev-dependencies"))
		needs := append(packages.needAll(production, dep.Production), packages.needAll(development, dep.Development)...)
		b.lock.Importers = append(b.lock.Importers, dep.Importer{Dir: uvFolder(entry.Node).Text(), Needs: needs})
	}
	forceUVOverrides(packages, root.Get("manifest", "overrides"))
	if !slices.ContainsFunc(b.lock.Importers, func(i dep.Importer) bool { return i.Dir == "." }) {
		packages.offerAll() // The workspace's root is not a project, yet may have dependency groups.
	}
	if len(b.lock.Importers) == 0 && root.Get("manifest") == nil && len(packages.entries) > 0 {
		return errors.New("it does not list the project itself: the file is truncated, so generate it again")
	}
	return nil
}

func uvFolder(entry *tree.Node) *tree.Node {
	return cmp.Or(entry.Get("source", "editable"), entry.Get("source", "virtual"), entry.Get("source", "directory"))
}

func uvSource(entry *tree.Node) (dep.Origin, bool) {
	switch source := entry.Get("source"); {
	case source.Get("git") != nil:
		return dep.Git, false
	case cmp.Or(source.Get("url"), source.Get("path")) != nil:
		return archiveOrigin(source.Get("url")), false
	default:
		return dep.Registry, uvFolder(entry) != nil
	}
}

// uvTargets follows a list of requests, and the list of each extra or group in a table.
func uvTargets(packages listing, list, table *tree.Node) []listed {
	items := slices.Clone(list.Elements())
	for _, group := range table.Entries() {
		items = append(items, group.Value.Elements()...)
	}
	var targets []listed
	for _, item := range items {
		targets = append(targets, packages.require(item.Get("name").Text(), item.Get("version").Text(), item.Line)...)
	}
	return targets
}

func forceUVOverrides(packages listing, overrides *tree.Node) {
	forced := map[int32]bool{}
	for _, override := range overrides.Elements() {
		for _, entry := range packages.find(override.Get("name").Text(), "") {
			forced[entry.index] = entry.index != dep.Local
		}
	}
	for _, importer := range packages.lock.Importers {
		for i, need := range importer.Needs {
			importer.Needs[i].Forced = forced[need.Package]
		}
	}
}
