package npm

import (
	"iter"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/tree"
)

// installed is the layout of node_modules, as npm's and Bun's lockfiles record it.
type installed map[place]int32

// place is a name in the node_modules of a parent, which is empty at the top.
type place struct{ parent, name string }

// find looks for a name as Node does: in the folder, then in each above it.
func (in installed) find(folder, name string) (int32, bool) {
	for {
		if index, ok := in[place{folder, name}]; ok || folder == "" {
			return index, ok
		}
		folder = folder[:max(strings.LastIndexByte(folder, '/'), 0)]
	}
}

// connect adds the edges of the package in a folder. Optional and peer dependencies may well be absent.
func (in installed) connect(b *lockfile.Builder, from int32, folder string, entry *tree.Node) {
	for request := range npmRequests(entry) {
		if to, ok := in.find(folder, request.Key); ok {
			b.Connect(from, to)
		}
	}
}

// needs answers the requests of a workspace. written turns a value into the one that states the range.
func (in installed) needs(b *lockfile.Builder, folder string, entry *tree.Node, written func(tree.Field) string) []dep.Need {
	var needs []dep.Need
	for request, scope := range npmRequests(entry) {
		if to, ok := in.find(folder, request.Key); ok {
			needs = append(needs, b.Need(request.Key, npmspec.Parse(request.Key, written(request)).Range, to, scope))
		}
	}
	return needs
}

// npmRequests yields the fields of an entry's dependency tables, each with its table's scope.
func npmRequests(entry *tree.Node) iter.Seq2[tree.Field, dep.Scope] {
	return func(yield func(tree.Field, dep.Scope) bool) {
		for _, table := range entry.Entries() {
			scope, lists := npmTableScope(table.Key)
			if !lists {
				continue
			}
			for _, request := range table.Value.Entries() {
				if !yield(request, scope) {
					return
				}
			}
		}
	}
}

func npmTableScope(key string) (dep.Scope, bool) {
	switch key {
	case "dependencies", "optionalDependencies":
		return dep.Production, true
	case "devDependencies", "configDependencies", "packageManagerDependencies":
		return dep.Development, true
	default:
		return dep.Peer, key == "peerDependencies"
	}
}

// isFolder reports whether a spec names a workspace or folder of this repository, and not an archive in it.
func isFolder(spec npmspec.Spec) bool { return spec.Local && spec.Origin != dep.URL }
