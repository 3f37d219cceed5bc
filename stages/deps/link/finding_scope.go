package link

import (
	"path"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// scopeOfPin is for a pin that no lockfile decides.
func scopeOfPin(pin *dep.Pin, settings dep.Settings) report.FindingScope {
	scope := settings.ScopeOf(pin.Reference)
	for _, user := range pin.Users {
		scope = min(scope, settings.ScopeOf(user))
	}
	return scope
}

// findingScopes gives each package the most important scope among the projects that lead to it,
// so that what only an example of a workspace installs is a test, though the lockfile is at the top.
func (g *graph) findingScopes(installed []dep.Scope, settings dep.Settings) []report.FindingScope {
	starts := g.startsByScope(settings)
	ofLockfile := settings.ScopeOfPath(g.path)
	scopes, reached := make([]report.FindingScope, len(g.Packages)), make([]bool, len(g.Packages))
	var spread func(index int32, scope report.FindingScope)
	spread = func(index int32, scope report.FindingScope) {
		if reached[index] {
			return
		}
		reached[index], scopes[index] = true, max(scope, installed[index].InReport())
		for _, needed := range g.Packages[index].Needs {
			spread(needed, scope)
		}
	}
	for scope, indexes := range starts {
		for _, index := range indexes {
			spread(index, report.FindingScope(scope))
		}
	}
	for i := range scopes {
		if !reached[i] {
			scopes[i] = max(ofLockfile, installed[i].InReport())
		}
	}
	return scopes
}

// startsByScope lists the direct dependencies. A project whose manifest was not read counts by its folder.
func (g *graph) startsByScope(settings dep.Settings) (starts [report.Test + 1][]int32) {
	ofFile := map[string]report.FindingScope{}
	add := func(index int32, file string, scope dep.Scope) {
		if _, known := ofFile[file]; !known {
			ofFile[file] = settings.ScopeOfPath(file)
		}
		at := max(ofFile[file], scope.InReport())
		starts[at] = append(starts[at], index)
	}
	for index, users := range g.users {
		for _, user := range users {
			add(index, user.File, user.Scope)
		}
	}
	for i, importer := range g.Importers {
		manifest := path.Join(g.dir, importer.Dir, path.Base(g.path))
		for _, r := range g.asked[i] {
			if !r.claimed && r.Package != dep.Local {
				add(r.Package, manifest, r.Scope)
			}
		}
	}
	return starts
}
