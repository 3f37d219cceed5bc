package pom

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/version"
)

// maxNodes is far above any real class path, and ends a repository that makes up POMs without end.
const maxNodes = 10_000

// Graph is a project's resolved dependencies, nearest first.
type Graph struct {
	Nodes []*Node
	// Incomplete says that some POM or version could not be had, so that there may be more.
	Incomplete bool
}

// Node is the one version of a package that is on the class path.
type Node struct {
	// POMDependency is the request that won, with the version and scope that were chosen.
	dep.POMDependency
	// Parent asked for it; nil for a direct dependency.
	Parent *Node
	// Own says that it is one of the repository's projects.
	Own bool
	// Needs has an edge for each request, whether or not that request won.
	Needs []Edge
}

// Edge is one library's request for another.
type Edge struct {
	To    *Node
	scope string
	// managed says that the project's dependencyManagement set the scope.
	managed bool
}

// resolution is one walk of the graph, breadth first, so that the nearest request wins, and of equals the first.
type resolution struct {
	Graph
	builder *Builder
	project *Model
	scheme  *version.Scheme
	chosen  map[key]*Node
	// ranges are hard requirements, which a nearer version must meet. They are kept from walk to walk.
	ranges map[key][]string
	// again says that a range was found which rules out a version that had been chosen.
	again bool
}

// Resolve finds all that a project has on any class path.
func (b *Builder) Resolve(project *Model) Graph {
	const maxWalks = 10
	ranges := map[key][]string{}
	for walk := 1; ; walk++ {
		r := resolution{builder: b, project: project, scheme: version.Maven(), chosen: map[key]*Node{}, ranges: ranges}
		r.walk()
		if !r.again || walk == maxWalks {
			r.deriveScopes()
			return r.Graph
		}
	}
}

func (r *resolution) walk() {
	r.Incomplete = len(r.project.Missing) > 0
	for _, d := range r.project.Dependencies {
		r.request(nil, d)
	}
	for i := 0; i < len(r.Nodes); i++ {
		if i == maxNodes {
			r.Incomplete = true
			return
		}
		r.expand(r.Nodes[i])
	}
	for id := range r.ranges {
		r.Incomplete = r.Incomplete || r.chosen[id] == nil
	}
}

func (r *resolution) expand(node *Node) {
	// These archives hold their dependencies, and a system dependency is a bare file.
	if node.Scope == "system" || slices.Contains([]string{"war", "ear", "rar", "par"}, node.Type) {
		return
	}
	model := r.builder.modelAt(node.Coordinates)
	r.Incomplete = r.Incomplete || model == nil || len(model.Missing) > 0
	// A parent or BOM that is missing may manage any version below, so those would be guesses.
	if model == nil || len(r.project.Missing) > 0 {
		return
	}
	for _, d := range model.Dependencies {
		if d.Scope == "test" || d.Scope == "provided" || d.Optional == "true" || node.excludes(d.Coordinates) {
			continue
		}
		managed := r.project.managed[keyOf(d)]
		d.Version, d.Scope = cmp.Or(managed.Version, d.Version), cmp.Or(managed.Scope, d.Scope)
		d.Exclusions = slices.Concat(d.Exclusions, managed.Exclusions)
		if to := r.request(node, d); to != nil {
			node.Needs = append(node.Needs, Edge{To: to, scope: d.Scope, managed: managed.Scope != ""})
		}
	}
}

func (n *Node) excludes(c dep.Coordinates) bool {
	matches := func(pattern dep.Coordinates) bool {
		return (pattern.Group == "*" || pattern.Group == c.Group) && (pattern.Artifact == "*" || pattern.Artifact == c.Artifact)
	}
	return n != nil && (slices.ContainsFunc(n.Exclusions, matches) || n.Parent.excludes(c))
}

// request gives the node that answers a dependency; nil when there is none.
func (r *resolution) request(from *Node, d dep.POMDependency) *Node {
	id := conflictKey(d)
	isRange := strings.ContainsAny(d.Version, "[(")
	if isRange && !slices.Contains(r.ranges[id], d.Version) {
		r.ranges[id] = append(r.ranges[id], d.Version)
		r.again = r.again || r.chosen[id] != nil && !r.meetsRanges(id, r.chosen[id].Version)
	}
	if r.chosen[id] != nil {
		return r.chosen[id]
	}
	if isRange {
		d.Version = r.highest(id, d.Coordinates)
	}
	if !d.IsRelease() {
		r.Incomplete = true
		return nil
	}
	if !r.meetsRanges(id, d.Version) {
		return nil
	}
	node := &Node{POMDependency: d, Parent: from}
	r.relocate(node)
	if moved := conflictKey(node.POMDependency); moved != id && (r.chosen[moved] != nil || from.excludes(node.Coordinates)) {
		return r.chosen[moved]
	}
	r.chosen[conflictKey(node.POMDependency)] = node
	r.Nodes = append(r.Nodes, node)
	return node
}

// conflictKey goes by the file, which several types may name.
func conflictKey(d dep.POMDependency) key {
	id := keyOf(d)
	switch id.kind {
	case "test-jar":
		id.kind, id.classifier = "jar", cmp.Or(id.classifier, "tests")
	case "maven-plugin", "ejb":
		id.kind = "jar"
	}
	return id
}

func (r *resolution) meetsRanges(id key, candidate string) bool {
	return !slices.ContainsFunc(r.ranges[id], func(spec string) bool { return r.scheme.Admits(spec, candidate) == version.No })
}

// highest is empty when no release is known to meet the ranges.
func (r *resolution) highest(id key, asked dep.Coordinates) string {
	if only := strings.Trim(asked.Version, "[]"); !strings.Contains(only, ",") {
		return only
	}
	best := ""
	for _, candidate := range r.builder.Finder.Versions(dep.Coordinates{Group: asked.Group, Artifact: asked.Artifact}) {
		if order, _ := r.scheme.Compare(candidate, best); (best == "" || order > 0) && r.meetsRanges(id, candidate) {
			best = candidate
		}
	}
	return best
}

func (r *resolution) relocate(node *Node) {
	for range maxLineage {
		if node.Scope == "system" {
			return
		}
		model := r.builder.modelAt(node.Coordinates)
		if model == nil || model.movedTo == (dep.Coordinates{}) {
			node.Own = model != nil && model.Path != ""
			return
		}
		to := model.movedTo
		node.Group, node.Artifact, node.Version = cmp.Or(to.Group, node.Group), cmp.Or(to.Artifact, node.Artifact), cmp.Or(to.Version, node.Version)
	}
}

// deriveScopes gives each indirect dependency the widest scope that any path gives it. A direct one keeps its own.
func (r *resolution) deriveScopes() {
	widening := []string{"", "system", "test", "provided", "runtime", "compile"}
	for _, node := range r.Nodes {
		if node.Parent != nil {
			node.Scope = ""
		}
	}
	for changed := true; changed; {
		changed = false
		for _, node := range r.Nodes {
			for _, edge := range node.Needs {
				derived := edge.scopeBelow(node.Scope)
				if edge.To.Parent != nil && slices.Index(widening, derived) > slices.Index(widening, edge.To.Scope) {
					edge.To.Scope, changed = derived, true
				}
			}
		}
	}
}

func (e Edge) scopeBelow(parent string) string {
	if e.managed || e.scope == "system" || parent == "compile" {
		return e.scope
	}
	return parent
}
