package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

func (g *graph) handlersOf(address string) (files []string) {
	first, _, _ := strings.Cut(strings.TrimPrefix(address, "/"), "/")
	if strings.Contains(first, "[") {
		return nil
	}
	routes := slices.DeleteFunc(slices.Clone(g.handled), func(route string) bool {
		return !strings.HasPrefix(route, "/"+first) && !journey.IsPattern(route[:min(len(route), 2)])
	})
	for _, route := range journey.Serving(routes, address) {
		files = append(files, g.handlers[route]...)
	}
	return files
}

// assets lists the public files that an address could be.
func (g *graph) assets(file, address string) (files []string) {
	if path.Ext(address) == "" || strings.HasPrefix(address, "/[]") {
		return nil
	}
	for _, dir := range upward(path.Dir(file), ".") {
		for _, public := range []string{"public", "static"} {
			files = append(files, g.glob(path.Join(dir, public, strings.ReplaceAll(address, "[]", "*")))...)
		}
	}
	return files
}

// addresses lists the paths that a text spells out, such as "/api/cart" and `${base}/api/items/${id}`.
func addresses(content string) (paths []string) {
	for i := 1; i < len(content); i++ {
		if content[i] != '/' || !strings.ContainsRune("\"'`}", rune(content[i-1])) {
			continue
		}
		end := strings.IndexAny(content[i:], "\"'`?#\n <>")
		if end > 1 && content[i+1] != '/' && content[i+1] != '*' {
			address := placeholder().ReplaceAllString(content[i:i+end], "[]")
			if strings.HasSuffix(address, "/") {
				address += "[]"
			}
			paths = append(paths, address)
		}
		i += max(end, 0)
	}
	return paths
}
