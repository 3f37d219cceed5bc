package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/text"
)

// codeRouter is an app whose routes are a table in its code: https://router.vuejs.org/guide/ and
// https://reactrouter.com/start/data/routing. The table is read and never run.
func codeRouter() framework {
	return framework{
		name: "Vue Router or React Router", markers: []string{"vue-router", "react-router", "react-router-dom"},
		runtime: []string{"vue", "vue-router", "react", "react-dom", "react-router", "react-router-dom", "vite", "react-scripts"},
		shared:  []string{"{,public/,src/}index.html", "src/{main,index,App,app}.*", "{vue,webpack,craco}.config.*"},
		builtins: func(a app) []source.Alias {
			return slices.Concat(source.FolderAliases("@", a.join("src")), source.WrittenAliases(a.dir, a.config("webpack.config", "vue.config", "craco.config")))
		},
	}
}

// mayDeclareRoutes spares the parsing of most scripts.
var mayDeclareRoutes = text.LazyRegexp(`<\w*Route\b|(?s:\b(?:path|index)["']?\s*:.*\b(?:[cC]omponents?|element|lazy|children)\b)|` +
	`(?s:\b(?:[cC]omponents?|element|lazy)\b.*\bpath["']?\s*:)`)

// computedSegment stands for a path that is not known. It matches any address, and stays in the routes below it.
const computedSegment = "**"

// codeRoutes is the route tables of one app.
type codeRoutes struct {
	*graph
	entries []*routeEntry
	// files are the files that each entry uses, and names the names.
	files, names map[*routeEntry][]string
	// tables are the files that were read for their constants.
	tables map[string]*routeTable
	// hashed is true when the routes are in the address's fragment.
	hashed bool
}

// codeEndpoints reads an app's route tables, and marks the imports that only their routes use.
func (g *graph) codeEndpoints(a app) (endpoints []endpoint) {
	c := codeRoutes{graph: g, files: map[*routeEntry][]string{}, names: map[*routeEntry][]string{}, tables: map[string]*routeTable{}}
	for _, file := range a.Under(a.dir) {
		if source.IsScript(file) && source.IsModule(file) && a.owns(file) {
			c.addFile(file)
		}
	}
	for _, entry := range c.entries {
		if _, known := c.pathOf(entry); !known {
			g.gap(entry.table.file, "a route's path is computed, so its page is listed as `**`: name the page in `routes:` of the journey config")
		}
		if !entry.isPage {
			continue
		}
		for _, place := range c.places(entry, nil) {
			if c.hashed && place.route != "/" {
				place.route = "/#" + place.route
			}
			endpoints = append(endpoints, place)
		}
	}
	return endpoints
}

func (c *codeRoutes) addFile(file string) {
	script := c.Read(file)
	c.hashed = c.hashed || containsAny(script, "createWebHashHistory(", "createHashRouter(", "<HashRouter", "HashRouter as ")
	// A memory router, as tests use, has no addresses.
	if strings.Contains(script, "MemoryRouter") || !containsAny(script, "path", "<Route") || !mayDeclareRoutes().MatchString(script) {
		return
	}
	table, ok := readRouteTable(file, script)
	if !ok {
		c.gap(file, "it could not be parsed, so any routes that it declares are unknown")
		return
	}
	// An import that the rest of the file also uses stays an import of the file, which every page depends on.
	usedOutside := table.reach(table.roots).specifiers
	for _, entry := range table.entries {
		uses := table.reach(entry.references)
		c.entries = append(c.entries, entry)
		c.names[entry] = uses.names
		for _, specifier := range uses.specifiers {
			files := c.Resolve(file, specifier).Files
			c.files[entry] = append(c.files[entry], files...)
			if len(files) > 0 && !slices.Contains(usedOutside, specifier) && rendersSomething(entry, table) {
				c.routed[importOf{file, specifier}] = true
			}
		}
	}
}

// rendersSomething reports whether an entry is a page, or has one written inside it.
func rendersSomething(entry *routeEntry, table *routeTable) bool {
	return entry.isPage || slices.ContainsFunc(table.entries, func(other *routeEntry) bool {
		return other.parent == entry && rendersSomething(other, table)
	})
}

func containsAny(content string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(content, part) })
}

// places gives an endpoint for each address of an entry. Below lists the entries on the way to it, which ends a cycle.
func (c *codeRoutes) places(entry *routeEntry, below []*routeEntry) (places []endpoint) {
	below = append(slices.Clone(below), entry)
	var parents []endpoint
	for _, parent := range c.parentsOf(entry) {
		if !slices.Contains(below, parent) {
			parents = append(parents, c.places(parent, below)...)
		}
	}
	if len(parents) == 0 {
		parents = []endpoint{{route: "/"}}
	}
	own, known := c.pathOf(entry)
	if !known {
		own = computedSegment
	}
	for _, parent := range parents {
		route := path.Join(strings.TrimSuffix(parent.route, "/*")+"/", own)
		// React Router reads even a leading slash as relative, in a table that is rendered below a route that ends in "*".
		if strings.HasPrefix(own, "/") && !strings.HasSuffix(parent.route, "/*") {
			route = path.Clean(own)
		}
		files := append(slices.Clone(c.files[entry]), entry.table.file)
		place := endpoint{route: route, file: files[0], parts: files[1:], wrappers: slices.Concat(parent.wrappers, parent.parts)}
		if parent.file != "" {
			place.wrappers = append(place.wrappers, parent.file)
		}
		places = append(places, place)
	}
	return places
}

// parentsOf gives the entry that one is written in, or else those that use its list by name or import its file.
func (c *codeRoutes) parentsOf(entry *routeEntry) (parents []*routeEntry) {
	if entry.parent != nil {
		return []*routeEntry{entry.parent}
	}
	for _, other := range c.entries {
		sameFile := other.table == entry.table
		byName := sameFile && other.holder != entry.holder && slices.Contains(c.names[other], entry.holder)
		if byName || !sameFile && slices.Contains(c.files[other], entry.table.file) {
			parents = append(parents, other)
		}
	}
	return parents
}
