package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/source"
)

// reactRouter follows https://reactrouter.com/how-to/file-route-conventions, which Remix shares, and nested folders too.
func reactRouter() framework {
	return framework{
		name:     "React Router",
		markers:  []string{"@react-router/dev", "@react-router/fs-routes", "@react-router/node", "@remix-run/dev", "@remix-run/react", "@remix-run/node"},
		configs:  []string{"react-router.config", "remix.config"},
		runtime:  []string{"react", "react-dom", "react-router", "@react-router/", "@remix-run/", "vite"},
		shared:   []string{"server/{index,app}.*"},
		builtins: func(a app) []source.Alias { return source.FolderAliases("~", routerFolder(a)) },
		endpoints: func(a app) []endpoint {
			dir := routerFolder(a)
			configured := configuredRoutes(a, dir)
			endpoints := slices.Clone(configured)
			for _, e := range flatRoutes(a, path.Join(dir, "routes")) {
				if !slices.ContainsFunc(configured, func(known endpoint) bool { return known.file == e.file || slices.Contains(known.wrappers, e.file) }) {
					endpoints = append(endpoints, e)
				}
			}
			for i, e := range endpoints {
				endpoints[i].handler = isResource(a.Read(e.file))
				if !endpoints[i].handler {
					endpoints[i].wrappers = slices.Concat(e.wrappers, a.named(dir, "root", "routes", "entry.client", "entry.server"))
				}
			}
			return endpoints
		},
	}
}

func routerFolder(a app) string {
	return a.join(setting(a.config("react-router.config", "remix.config", "vite.config"), "appDirectory", "app"))
}

// isResource reports whether a route module answers with data alone.
func isResource(content string) bool {
	return (strings.Contains(content, "loader") || strings.Contains(content, "action")) && !strings.Contains(content, "default")
}

func flatRoutes(a app, root string) (endpoints []endpoint) {
	names := map[string][]string{}
	for _, file := range a.Under(root) {
		if name, ok := flatName(a, root, file); ok {
			names[file] = name
		}
	}
	for _, file := range a.Under(root) {
		name, ok := names[file]
		if !ok || len(name) > 0 && isPathless(name[len(name)-1]) {
			continue
		}
		e := endpoint{route: routeOf(lists.Map(name, flatSegment)...), file: file}
		for _, other := range a.Under(root) {
			if parent, ok := names[other]; ok && len(parent) < len(name) && slices.Equal(parent, name[:len(parent)]) {
				e.wrappers = append(e.wrappers, other)
			}
		}
		endpoints = append(endpoints, e)
	}
	return endpoints
}

// flatName splits a route module's path at its dots and slashes. It is false for what only lies beside one.
func flatName(a app, root, file string) ([]string, bool) {
	name := relative(root, strings.TrimSuffix(file, path.Ext(file)))
	beside := slices.ContainsFunc(source.Upward(path.Dir(file), root), func(dir string) bool { return dir != root && len(a.named(dir, "route")) > 0 })
	private := strings.HasSuffix(name, ".server") || strings.HasSuffix(name, ".client") || strings.Contains("/"+name, "/+")
	if !source.IsModule(file) || private || beside && source.Stem(file) != "route" {
		return nil, false
	}
	var parts []string
	start, escaped := 0, false
	for i, r := range name + "/" {
		escaped = r == '[' || escaped && r != ']'
		if !escaped && (r == '.' || r == '/') {
			parts, start = append(parts, strings.TrimSuffix(name[start:i], "+")), i+1
		}
	}
	if last := parts[len(parts)-1]; len(parts) > 1 && (last == "route" || last == "_layout") {
		parts = parts[:len(parts)-1]
	}
	return parts, true
}

func isPathless(part string) bool { return strings.HasPrefix(part, "_") && part != "_index" }

func flatSegment(part string) string {
	if strings.HasPrefix(part, "_") || part == "index" {
		return ""
	}
	part = strings.TrimSuffix(part, "_")
	if inner, ok := strings.CutPrefix(part, "("); ok {
		part = strings.TrimSuffix(inner, ")") + "?"
	}
	if part == "$" {
		return "*"
	} else if name, ok := strings.CutPrefix(part, "$"); ok {
		part = ":" + name
	}
	return strings.NewReplacer("[", "", "]", "").Replace(part)
}
