package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/source"
)

// routeOf joins segments into a route, less the (groups) that are no part of the address.
func routeOf(segments ...string) string {
	parts := strings.Split(path.Join(segments...), "/")
	return path.Join("/", path.Join(slices.DeleteFunc(parts, func(part string) bool {
		return strings.HasPrefix(part, "(") && strings.HasSuffix(part, ")")
	})...))
}

// fileRoute is the route of a file whose own name is the last segment, as in pages/blog/[slug].vue.
func fileRoute(root, file string) string {
	dir, name := relative(root, path.Dir(file)), source.Stem(file)
	if name == "index" {
		name = ""
	}
	return routeOf(dir, name)
}

// relative is the path of a file from a folder that holds it.
func relative(dir, file string) string {
	if dir == "." {
		return file
	}
	return strings.TrimPrefix(strings.TrimPrefix(file, dir), "/")
}

func within(dir, file string) bool { return dir == "." || strings.HasPrefix(file, dir+"/") }
