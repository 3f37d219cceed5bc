package source

import (
	"path"
	"slices"
	"strings"
)

// IsScript reports whether a file is JavaScript or TypeScript.
func IsScript(file string) bool {
	return slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(file))
}

// IsComponent reports whether a file is markup that can import other files.
func IsComponent(file string) bool {
	return slices.Contains([]string{".svelte", ".vue", ".astro", ".mdx", ".md", ".svx", ".html"}, path.Ext(file))
}

// IsStyle reports whether a file is a style sheet.
func IsStyle(file string) bool {
	return slices.Contains([]string{".css", ".scss", ".sass", ".less", ".pcss", ".styl"}, path.Ext(file))
}

// IsModule reports whether a file is a script or component of the product, and not a test, story or declaration.
func IsModule(file string) bool {
	aside := slices.Contains([]string{".test", ".spec", ".stories", ".d"}, path.Ext(Stem(file))) || strings.Contains(file, "/__tests__/")
	return (IsScript(file) || IsComponent(file)) && !aside
}

// Stem is a file's name without its folder and its last extension.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// Upward lists a folder and those above it, as far as top.
func Upward(dir, top string) (dirs []string) {
	for ; dir != top && dir != "."; dir = path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return append(dirs, dir)
}
