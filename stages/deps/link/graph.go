package link

import (
	"cmp"
	"slices"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// graph is a lockfile, and what the manifests have said of it.
type graph struct {
	*dep.Lock
	site
	path string
	// asked has the needs of each importer, and offers has the offers.
	asked  [][]request
	offers []request
	users  map[int32][]dep.Reference
	// offered and everyRequest index the offers, and the offers and all needs, by name.
	offered, everyRequest func() map[string][]*request
	// versions lists the locked versions of each name.
	versions func() map[string][]string
}

// request is a need whose scope the manifests may correct, since not every lockfile records it.
type request struct {
	dep.Need
	claimed bool
}

// claim takes the scope of a reference. Of several, production outranks development, and that a peer.
func (r *request) claim(ref dep.Reference) {
	switch {
	case ref.Catalog: // The members that inherit it give the scope.
	case r.claimed:
		r.Scope = min(r.Scope, ref.Scope)
	default:
		r.Scope = ref.Scope
	}
	r.claimed = true
}

func newGraph(file *dep.File) *graph {
	g := &graph{
		Lock: file.Lock, site: site{file.Lock.Type, projectFolder(file.Path)}, path: file.Path,
		offers: newRequests(file.Lock.Offers), users: map[int32][]dep.Reference{},
	}
	for _, importer := range g.Importers {
		g.asked = append(g.asked, newRequests(importer.Needs))
	}
	g.offered = sync.OnceValue(func() map[string][]*request { return g.byName(g.offers) })
	g.everyRequest = sync.OnceValue(func() map[string][]*request { return g.byName(append(slices.Clone(g.asked), g.offers)...) })
	g.versions = sync.OnceValue(func() map[string][]string {
		versions := map[string][]string{}
		for _, locked := range g.Packages {
			versions[locked.Name] = append(versions[locked.Name], locked.Version)
		}
		return versions
	})
	return g
}

// folderRequests are the needs of the local folders that are no workspaces. They are copies,
// since a folder's manifest does not say whether the project that installs it does so for development.
func (g *graph) folderRequests() map[string][]*request {
	for i, importer := range g.Importers {
		if importer.Dir == "" && importer.Name == "" {
			return g.byName(slices.Clone(g.asked[i]))
		}
	}
	return nil
}

func newRequests(needs []dep.Need) []request {
	requests := make([]request, len(needs))
	for i, need := range needs {
		requests[i].Need = need
	}
	return requests
}

func (g *graph) byName(lists ...[]request) map[string][]*request {
	index := map[string][]*request{}
	for _, list := range lists {
		for i := range list {
			name := list[i].Name
			if list[i].Package != dep.Local {
				name = cmp.Or(name, g.Packages[list[i].Package].Name)
			}
			name = g.canonical(name)
			index[name] = append(index[name], &list[i])
		}
	}
	return index
}

// canonical lets a manifest and its lockfile spell a name differently, where the ecosystem allows that.
func (g *graph) canonical(name string) string {
	return dep.Artifact{Type: g.Type, Name: name}.Canonical().Name
}

// requestsOf gives the needs of the project in a folder, if the lockfile lists it, and applies its DevInherits.
func (g *graph) requestsOf(dir string, project *dep.Project) (map[string][]*request, bool) {
	var lists [][]request
	for i, importer := range g.Importers {
		isNamed := ecosystem.Of(g.Type).Link.ProjectsByName && importer.Dir == "" && importer.Name == project.Name
		if importer.Dir == dir || isNamed {
			lists = append(lists, g.asked[i])
		}
	}
	requests := g.byName(lists...)
	for _, name := range project.DevInherits {
		for _, r := range requests[g.canonical(name)] {
			r.Scope = dep.Development
		}
	}
	return requests, len(lists) > 0
}

// direct lists what the projects ask for.
func (g *graph) direct() []request {
	offers := slices.DeleteFunc(slices.Clone(g.offers), func(r request) bool { return !r.claimed })
	return slices.DeleteFunc(append(slices.Concat(g.asked...), offers...), func(r request) bool { return r.Package == dep.Local })
}

// choose gives the packages that are wanted or direct, and counts the rest. A nil function wants all.
func (g *graph) choose(wanted func(dep.Artifact) bool) (chosen []int32, omitted int) {
	for i := range int32(len(g.Packages)) {
		switch name := g.Packages[i].Name; {
		case name == "":
		case wanted == nil || g.users[i] != nil || wanted(dep.Artifact{Type: g.Type, Name: name}):
			chosen = append(chosen, i)
		default:
			omitted++
		}
	}
	return chosen, omitted
}

// addPins adds a pin for each package that has not been excluded.
func (g *graph) addPins(inventory *dep.Inventory, wanted func(dep.Artifact) bool, settings dep.Settings) {
	direct := g.direct()
	scopes := packageScopes(g.Lock, direct)
	findingScopes := g.findingScopes(scopes, settings)
	ancestry := sync.OnceValue(func() ancestry { return newAncestry(g.Packages, direct, scopes) })
	chosen, omitted := g.choose(wanted)
	inventory.Pins = slices.Grow(inventory.Pins, len(chosen))
	for _, i := range chosen {
		locked := &g.Packages[i]
		pin := dep.Pin{Users: g.users[i], Lockfile: g.path, Paths: func(nearest bool) [][]string { return ancestry().paths(i, nearest) }}
		pin.File, pin.Span, pin.Node = g.path, locked.Span, dep.Node{Lock: g.Lock, Index: i}
		if len(pin.Users) > 0 {
			pin.Reference = pin.Users[0]
		}
		pin.Artifact, pin.Resolved, pin.Scope = dep.Artifact{Type: g.Type, Name: locked.Name}, locked.Version, scopes[i]
		pin.FindingScope = findingScopes[i]
		// A Python lockfile does not tell a private index from a mirror, as the manifest does.
		if pin.Origin != dep.PrivateRegistry {
			pin.Origin = locked.Origin
		}
		inventory.Pins = append(inventory.Pins, pin)
	}
	if omitted > 0 {
		inventory.Omitted[g.Type] += omitted
	}
}
