package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/text"
)

// assets lists the public files that an address could be.
func (g *graph) assets(file, address string) (files []string) {
	if path.Ext(address) == "" || strings.HasPrefix(address, "/[]") {
		return nil
	}
	for _, dir := range source.Upward(path.Dir(file), ".") {
		for _, public := range []string{"public", "static"} {
			files = append(files, g.Glob(path.Join(dir, public, strings.ReplaceAll(address, "[]", "*")))...)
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

// calledBy lists the handlers that an address in a source file could mean. A client may put it after
// a base such as /api/v2, or take it for a base itself and add one segment, as tRPC's does.
func (g *graph) calledBy(address string) []string {
	files := g.handlersOf(address)
	if len(files) > 0 || strings.HasPrefix(address, "/[") {
		return files
	}
	for _, base := range g.bases {
		files = append(files, g.serving(g.handledUnder(base+firstSegment(address)), base+address)...)
	}
	if strings.HasPrefix(address, "/api/") {
		files = append(files, g.serving(g.handledUnder(address+"/"), address+"/any")...)
	}
	return files
}

var apiBase = text.LazyRegexp(`^/api(?:/v\d+)?\b`)

func basesOf(handled []string) []string {
	bases := lists.Map(handled, apiBase().FindString)
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(bases))), func(base string) bool { return base == "" })
}

// handlersOf lists the files that answer an address.
func (g *graph) handlersOf(address string) []string {
	first := firstSegment(address)
	if strings.Contains(first, "[") {
		return nil
	}
	return g.serving(slices.Concat(g.handledUnder(first), g.handledUnder("/["), g.handledUnder("/:"), g.handledUnder("/*")), address)
}

func (g *graph) handledUnder(prefix string) []string { return lists.WithPrefix(g.handled, prefix) }

func (g *graph) serving(routes []string, address string) (files []string) {
	for _, route := range journey.Serving(routes, address) {
		files = append(files, g.handlers[route]...)
	}
	return files
}

func firstSegment(address string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(address, "/"), "/")
	return "/" + first
}
