package maven

import (
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/pom"
	"github.com/blastradius/blastradius/internal/tree"
)

// addGraph leaves out the repository's own modules. What they need counts as needed by whatever needs them.
func (r *reader) addGraph(graph pom.Graph) {
	r.lock.Lock.Incomplete = r.lock.Lock.Incomplete || graph.Incomplete
	indexes := map[*pom.Node]int32{}
	for _, node := range graph.Nodes {
		indexes[node] = dep.Local
		if node.Own || r.isOwn(node.Coordinates) {
			continue
		}
		scope := lockfile.ScopeOf(node.Scope == "test")
		indexes[node] = r.lock.AddPlaced(dep.Package{Name: node.Name(), Version: node.Version, Scope: scope, Span: r.spanOf(node)})
		if node.Parent == nil || indexes[node.Parent] == dep.Local {
			r.direct = append(r.direct, dep.Need{Package: indexes[node], Scope: scope})
		}
	}
	for _, node := range graph.Nodes {
		for _, edge := range node.Needs {
			if indexes[node] != dep.Local {
				r.lock.Connect(indexes[node], indexes[edge.To])
			}
		}
	}
}

// spanOf is the line of the direct dependency that brings a package in.
func (r *reader) spanOf(node *pom.Node) dep.Span {
	for node.Parent != nil {
		node = node.Parent
	}
	return r.facts.Locator.Columns(tree.Token{Line: r.lineOf(node.POMDependency)}, tree.Token{})
}

func (r *reader) finishLock() {
	lock := &r.lock.Lock
	for i := range lock.Packages {
		slices.Sort(lock.Packages[i].Needs)
		lock.Packages[i].Needs = slices.Compact(lock.Packages[i].Needs)
	}
	lock.Scoped, lock.Importers = true, []dep.Importer{{Dir: ".", Needs: r.direct}}
	r.facts.Lock = lock
}
