package routes

import (
	"path"
	"slices"

	"github.com/blastradius/blastradius/internal/text"
)

var routeToken = text.LazyRegexp(`//.*|(?s:/\*.*?\*/)|"([^"\n]*)"|'([^'\n]*)'|` + "`([^`]*)`" + `|(\w*)\s*\(|\)`)

// routeCall is a call in routes.ts, with the strings that it was given so far.
type routeCall struct {
	name      string
	arguments []string
}

// parts gives what the call adds to the route, and the module that it names.
func (c routeCall) parts() (segment, module string) {
	arguments := slices.Concat(c.arguments, []string{"", ""})
	switch c.name {
	case "route":
		return arguments[0], arguments[1]
	case "prefix":
		return arguments[0], ""
	case "index", "layout":
		return "", arguments[0]
	default:
		return "", ""
	}
}

// configuredRoutes reads the route, index, layout and prefix calls of https://reactrouter.com/start/framework/routing.
func configuredRoutes(a app, dir string) (endpoints []endpoint) {
	for _, config := range a.named(dir, "routes") {
		var open []routeCall
		for _, token := range routeToken().FindAllStringSubmatch(a.Read(config), -1) {
			switch text := token[0]; {
			case text[0] == '/':
			case text[0] == '"' || text[0] == '\'' || text[0] == '`':
				if len(open) > 0 {
					open[len(open)-1].arguments = append(open[len(open)-1].arguments, token[1]+token[2]+token[3])
				}
			case text != ")":
				open = append(open, routeCall{name: token[4]})
			case len(open) > 0:
				if e, ok := configuredRoute(dir, open); ok {
					endpoints = append(endpoints, e)
				}
				open = open[:len(open)-1]
			}
		}
	}
	return endpoints
}

// configuredRoute is the endpoint of the innermost of the open calls.
func configuredRoute(dir string, open []routeCall) (endpoint, bool) {
	e := endpoint{route: "/"}
	for _, call := range open {
		if e.file != "" {
			e.wrappers = append(e.wrappers, e.file)
		}
		segment, module := call.parts()
		e.route, e.file = path.Join(e.route, segment), ""
		if module != "" {
			e.file = path.Join(dir, module)
		}
	}
	return e, e.file != "" && open[len(open)-1].name != "layout"
}
