package python

import (
	"cmp"
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
)

func readUV(b *lockfile.Builder) error {
	root, err := tomldoc.Parse(b.Text)
	if err != nil {
		return err
	}
	b.CheckVersion(root.Get("version"), 1)
	if root.Get("version") == nil {
		return errors.New("it is not a uv lockfile: it has no version")
	}
	packages := lockfile.NewListing(b, slices.Concat(root.Get("package").Elements(), root.Get("distribution").Elements()), uvSource)
	describePackages(packages, root)
	for _, entry := range packages.Entries {
		production := uvTargets(packages, entry.Get("dependencies"), entry.Get("optional-dependencies"))
		if entry.Index != dep.Local {
			packages.ConnectAll(entry, production)
			continue
		}
		development := uvTargets(packages, nil, entry.Get("dev-dependencies"))
		needs := append(packages.NeedAll(production, dep.Production), packages.NeedAll(development, dep.Development)...)
		b.Lock.Importers = append(b.Lock.Importers, dep.Importer{Dir: uvFolder(entry.Node).Text(), Needs: needs})
	}
	forceUVOverrides(packages, root.Get("manifest", "overrides"))
	if !slices.ContainsFunc(b.Lock.Importers, func(i dep.Importer) bool { return i.Dir == "." }) {
		packages.OfferAll() // The workspace's root is not a project, yet may have dependency groups.
	}
	if len(b.Lock.Importers) == 0 && root.Get("manifest") == nil && len(packages.Entries) > 0 {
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
		return lockfile.ArchiveOrigin(source.Get("url")), false
	default:
		return dep.Registry, uvFolder(entry) != nil
	}
}

// uvTargets follows a list of requests, and the list of each extra or group in a table.
func uvTargets(packages lockfile.Listing, list, table *tree.Node) []lockfile.Listed {
	items := slices.Clone(list.Elements())
	for _, group := range table.Entries() {
		items = append(items, group.Value.Elements()...)
	}
	var targets []lockfile.Listed
	for _, item := range items {
		targets = append(targets, packages.Require(item.Get("name").Text(), item.Get("version").Text(), item.Line)...)
	}
	return targets
}

func forceUVOverrides(packages lockfile.Listing, overrides *tree.Node) {
	forced := map[int32]bool{}
	for _, override := range overrides.Elements() {
		for _, entry := range packages.Find(override.Get("name").Text(), "") {
			forced[entry.Index] = entry.Index != dep.Local
		}
	}
	for _, importer := range packages.Lock.Importers {
		for i, need := range importer.Needs {
			importer.Needs[i].Forced = forced[need.Package]
		}
	}
}
