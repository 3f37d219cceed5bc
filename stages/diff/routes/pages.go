package routes

import (
	"maps"
	"slices"
)

// site is the graph from every page of a project.
type site struct {
	graph
	// pages maps each route to the files that define it.
	pages map[string][]string
	// routesOf lists the routes of each app, in the order of Project.apps.
	routesOf [][]string
	// visited are the routes that a run has joined to a file.
	visited []string
}

func newSite(p *Project) *site {
	s := &site{graph: graph{Project: p, users: map[node][]use{}, handlers: map[string][]string{}, lost: map[string]bool{}, routed: map[importOf]bool{}}}
	s.pages = map[string][]string{}
	for _, a := range p.apps {
		s.routesOf = append(s.routesOf, s.addApp(a))
		if a.name == nuxt().name {
			s.auto = append(s.auto, newAutoImports(a))
		}
	}
	s.handled = slices.Sorted(maps.Keys(s.handlers))
	s.bases = basesOf(s.handled)
	return s
}

func (s *site) addApp(a app) (routes []string) {
	shared := a.sharedFiles()
	var endpoints []endpoint
	if a.endpoints != nil {
		endpoints = a.endpoints(a)
	} else {
		endpoints = s.codeEndpoints(a)
	}
	for _, e := range endpoints {
		if e.handler {
			s.handlers[e.route] = append(s.handlers[e.route], e.file)
			s.linkFiles(node{fileNode, e.file}, "", []string{e.file})
			continue
		}
		page := node{pageNode, e.route}
		s.pages[e.route] = append(s.pages[e.route], e.file)
		routes = append(routes, e.route)
		s.linkFiles(page, "is", []string{e.file})
		s.linkFiles(page, "is built from", e.parts)
		s.linkFiles(page, "lies inside", e.wrappers)
		s.linkFiles(page, "depends, like every page, on", shared)
	}
	return routes
}
