package npm

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/tree"
)

// readNPMNested reads version 1, which nests its entries and does not say what the project asks for.
func readNPMNested(b *lockfile.Builder, top *tree.Node) {
	layout := installed{}
	walkNested("", top, func(at place, _ string, entry tree.Field) {
		source := npmspec.Parse(at.name, entry.Value.Get("version").Text())
		index, spec := dep.Local, source.Range
		switch {
		case source.Range == "":
			b.Facts.Unreadable(entry.Line, "this entry has no version")
			return
		case !isFolder(source):
			scope := lockfile.ScopeOf(entry.Value.Get("dev").Text() == "true")
			locked := dep.Package{Name: source.Name, Version: source.Range, Origin: source.Origin, Scope: scope}
			index, spec = b.Add(entry.KeyToken(), entry.Value.Get("version").Token(), locked), ""
			describeNPMEntry(b, index, entry.Value)
		}
		layout[at] = index
		if at.parent == "" {
			b.Offer(at.name, spec, index)
		}
	})
	walkNested("", top, func(at place, folder string, entry tree.Field) {
		from, known := layout[at]
		for _, request := range entry.Value.Get("requires").Entries() {
			if to, ok := layout.find(folder, request.Key); ok && known {
				b.Connect(from, to)
			}
		}
	})
}

// walkNested visits a level before those inside it, so that a package's line is that of its topmost copy.
func walkNested(parent string, table *tree.Node, visit func(at place, folder string, entry tree.Field)) {
	for _, entry := range table.Entries() {
		visit(place{parent, entry.Key}, parent+"/"+entry.Key, entry)
	}
	for _, entry := range table.Entries() {
		if inner := entry.Value.Get("dependencies"); inner != nil {
			walkNested(parent+"/"+entry.Key, inner, visit)
		}
	}
}
