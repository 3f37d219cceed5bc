package routes

import (
	"cmp"
	"path"
	"regexp"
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

// setting reads `key: "text"` from a config file, which is never run.
func setting(config, key, fallback string) string {
	if !strings.Contains(config, key) {
		return fallback
	}
	match := regexp.MustCompile(`(?m)^[^/\n]*\b` + key + `["']?\s*:\s*["']([^"'\n]*)["']`).FindStringSubmatch(config)
	if match == nil {
		return fallback
	}
	return cmp.Or(match[1], fallback)
}

// sharedFiles are those that every page of the app passes through, or is built with.
func (a app) sharedFiles() (files []string) {
	patterns := slices.Concat(a.shared, []string{
		".env", ".env.production", ".env.development", ".env.local", "tsconfig.json", "jsconfig.json", ".babelrc", ".postcssrc*",
		"vite.config.*", "postcss.config.*", "tailwind.config.*", "uno.config.*", "unocss.config.*", "babel.config.*",
	})
	for _, name := range a.configs {
		patterns = append(patterns, name+".*")
	}
	for _, pattern := range patterns {
		files = append(files, a.glob(a.join(pattern))...)
	}
	return slices.DeleteFunc(files, func(file string) bool { return (isScript(file) || isComponent(file)) && !isModule(file) })
}
