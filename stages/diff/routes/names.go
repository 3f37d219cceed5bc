package routes

import (
	"path"
	"slices"
	"strings"
)

func isScript(file string) bool {
	return slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(file))
}

func isComponent(file string) bool {
	return slices.Contains([]string{".svelte", ".vue", ".astro", ".mdx", ".md", ".svx", ".html"}, path.Ext(file))
}

func isStyle(file string) bool {
	return slices.Contains([]string{".css", ".scss", ".sass", ".less", ".pcss", ".styl"}, path.Ext(file))
}

// isModule reports whether a file can be a page, or a part of one that is found by its name.
func isModule(file string) bool {
	aside := slices.Contains([]string{".test", ".spec", ".stories", ".d"}, path.Ext(stem(file))) || strings.Contains(file, "/__tests__/")
	return (isScript(file) || isComponent(file)) && !aside
}

// routeOf joins segments into a route, less the (groups) that are no part of the address.
func routeOf(segments ...string) string {
	parts := strings.Split(path.Join(segments...), "/")
	return path.Join("/", path.Join(slices.DeleteFunc(parts, func(part string) bool {
		return strings.HasPrefix(part, "(") && strings.HasSuffix(part, ")")
	})...))
}

// fileRoute is the route of a file whose own name is the last segment, as in pages/blog/[slug].vue.
func fileRoute(root, file string) string {
	dir, name := relative(root, path.Dir(file)), stem(file)
	if name == "index" {
		name = ""
	}
	return routeOf(dir, name)
}

// stem is a file's name without its folder and its last extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// relative is the path of a file from a folder that holds it.
func relative(dir, file string) string {
	if dir == "." {
		return file
	}
	return strings.TrimPrefix(strings.TrimPrefix(file, dir), "/")
}

func within(dir, file string) bool { return dir == "." || strings.HasPrefix(file, dir+"/") }

// upward lists a folder and those above it, as far as top.
func upward(dir, top string) (dirs []string) {
	for ; dir != top && dir != "."; dir = path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return append(dirs, dir)
}
