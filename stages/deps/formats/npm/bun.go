package npm

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/tree"
)

// readBun reads the text lockfile, whose keys are chains of names and whose entries start with "name@source".
func readBun(b *lockfile.Builder) error {
	root, err := jsondoc.Parse(b.Text)
	if err != nil {
		return err
	}
	b.CheckVersion(root.Get("lockfileVersion"), 3)
	if !root.Get("workspaces").Is(tree.Map) {
		return errors.New("it is not a Bun lockfile: it has no workspaces")
	}
	entries := root.Get("packages").Entries()
	b.Reserve(len(entries))
	layout := make(installed, len(entries))
	for _, entry := range entries {
		layout[bunPlace(entry.Key)] = addBunPackage(b, entry)
	}
	for _, entry := range entries {
		items := entry.Value.Elements()
		details := slices.IndexFunc(items, func(item *tree.Node) bool { return item.Is(tree.Map) })
		if details > 0 && !strings.Contains(items[0].Text(), "@workspace:") {
			layout.connect(b, layout[bunPlace(entry.Key)], entry.Key, items[details])
			describeRanges(b, layout[bunPlace(entry.Key)], items[details])
		}
	}
	for _, workspace := range root.Get("workspaces").Entries() {
		folder := ""
		if workspace.Key != "" {
			folder = workspace.Value.Get("name").Text()
		}
		needs := layout.needs(b, folder, workspace.Value, func(request tree.Field) string { return bunRange(root, request) })
		b.Lock.Importers = append(b.Lock.Importers, dep.Importer{Dir: cmp.Or(workspace.Key, "."), Needs: needs})
	}
	return nil
}

// bunPlace takes the last name, with its scope, off a chain.
func bunPlace(key string) place {
	cut := strings.LastIndexByte(key, '/')
	if before := strings.LastIndexByte(key[:max(cut, 0)], '/'); cut > 0 && key[before+1] == '@' {
		cut = before
	}
	return place{key[:max(cut, 0)], key[cut+1:]}
}

func addBunPackage(b *lockfile.Builder, entry tree.Field) int32 {
	items := entry.Value.Elements()
	if len(items) == 0 || items[0].Text() == "" {
		b.Missing(entry.Line)
		return dep.Local
	}
	source := npmspec.Parse(npmspec.Split(items[0].Text()))
	if isFolder(source) {
		return dep.Local
	}
	locked := dep.Package{Name: source.Name, Version: source.Range, Origin: source.Origin}
	index := b.Add(entry.KeyToken().Suffix(bunPlace(entry.Key).name), items[0].Token().Suffix(source.Range), locked)
	if source.Origin == dep.Registry {
		b.Describe(index, "", items[len(items)-1].Text())
	}
	return index
}

func bunRange(root *tree.Node, request tree.Field) string {
	catalog, inherits := npmspec.Catalog(request.Value.Text())
	if !inherits {
		return request.Value.Text()
	}
	if named := root.Get("catalogs", catalog, request.Key); named != nil {
		return named.Text()
	}
	return root.Get("catalog", request.Key).Text()
}
