package routes

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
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
	s := &site{graph: graph{Project: p, users: map[node][]use{}, handlers: map[string][]string{}}, pages: map[string][]string{}}
	for _, a := range p.apps {
		s.routesOf = append(s.routesOf, s.addApp(a))
		if a.name == nuxt().name {
			s.auto = append(s.auto, newAutoImports(a))
		}
	}
	s.handled = slices.Sorted(maps.Keys(s.handlers))
	return s
}

func (s *site) addApp(a app) (routes []string) {
	shared := a.sharedFiles()
	for _, e := range a.endpoints(a) {
		if e.handler {
			s.handlers[e.route] = append(s.handlers[e.route], e.file)
			s.linkFiles(node{fileNode, e.file}, "", []string{e.file})
			continue
		}
		page := node{pageNode, e.route}
		s.pages[e.route], routes = append(s.pages[e.route], e.file), append(routes, e.route)
		s.linkFiles(page, "is", []string{e.file})
		s.linkFiles(page, "lies inside", e.wrappers)
		s.linkFiles(page, "depends, like every page, on", shared)
	}
	return routes
}

// addObserved joins each page that a run opened to the files that answered its requests.
func (s *site) addObserved(observed journey.Observed) {
	known := slices.Sorted(maps.Keys(s.pages))
	for _, address := range slices.Sorted(maps.Keys(observed)) {
		routes := journey.Serving(known, address)
		if len(routes) == 0 {
			routes = []string{journey.PagePath(address)}
		}
		for _, request := range observed[address] {
			files := s.handlersOf(request)
			if len(files) == 0 && len(journey.Serving(known, request)) == 0 || path.Ext(request) != "" {
				files = append(files, s.servedAs(request)...)
			}
			if len(files) > 0 {
				s.visited = append(s.visited, routes...)
			}
			for _, route := range routes {
				s.linkFiles(node{pageNode, route}, "was seen to request "+request+", served by", files)
			}
		}
	}
}

// servedAs lists the files whose paths end as a request does, with or without an extension.
func (s *site) servedAs(request string) (files []string) {
	request = strings.TrimSuffix(request, "/")
	for _, file := range s.paths {
		rooted, extension := "/"+file, path.Ext(file)
		bare := strings.TrimSuffix(rooted, extension)
		if request == "" && strings.HasSuffix(rooted, "/index.html") || request != "" && (strings.HasSuffix(rooted, request) ||
			extension != ".md" && (strings.HasSuffix(bare, request) || strings.HasSuffix(bare, request+"/index"))) {
			files = append(files, file)
		}
	}
	return files
}

// reach is what a change leads to.
type reach struct {
	// because has a sentence for each route.
	because map[string]string
	// uncalled are the routes of the handlers that it reaches and that no page is known to call.
	uncalled []string
}

// reachOf walks from a change to the pages by the shortest chains.
func (s *site) reachOf(start node) reach {
	found := reach{because: map[string]string{}}
	toward := map[node]use{start: {}}
	for queue := []node{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, edge := range s.users[at] {
			if _, seen := toward[edge.by]; !seen {
				toward[edge.by], queue = use{at, edge.how}, append(queue, edge.by)
			}
		}
		if at.kind == pageNode {
			found.because[at.name] = explain(at, toward)
		}
	}
	for _, route := range s.handled {
		if slices.ContainsFunc(s.handlers[route], func(file string) bool {
			_, reached := toward[node{fileNode, file}]
			return reached && len(s.users[node{fileNode, file}]) == 0
		}) {
			found.uncalled = append(found.uncalled, route)
		}
	}
	return found
}

// explain reads "the page is a.tsx, which imports b.ts".
func explain(page node, toward map[node]use) string {
	var clauses []string
	for next := toward[page]; next.how != ""; next = toward[next.by] {
		clauses = append(clauses, next.how+" "+next.by.name)
	}
	return "the page " + strings.Join(clauses, ", which ")
}

// runsOn reports whether every page of an app runs on a package.
func (a app) runsOn(name string) bool {
	return slices.ContainsFunc(a.runtime, func(part string) bool {
		return name == part || strings.HasSuffix(part, "/") && strings.HasPrefix(name, part)
	})
}
