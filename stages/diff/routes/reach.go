package routes

import (
	"slices"
	"strings"
)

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
