package world

import (
	"path/filepath"
	"slices"
)

// IsCache reports whether a file or folder of this name is made by a tool, wherever it lies.
func IsCache(name string) bool {
	switch name {
	case "node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".nox", ".next", ".nuxt", ".svelte-kit",
		".turbo", ".parcel-cache", ".angular", ".astro", ".docusaurus", ".vite", ".gradle", ".terraform", ".terragrunt-cache", ".dart_tool",
		".nyc_output", ".sass-cache", ".eslintcache", ".coverage", ".DS_Store", "Thumbs.db", "bower_components", "DerivedData", "CMakeFiles",
		"CMakeCache.txt", "htmlcov", "npm-debug.log", "yarn-error.log":
		return true
	}
	return slices.Contains([]string{".pyc", ".pyo", ".o", ".class", ".tsbuildinfo", ".egg-info"}, filepath.Ext(name))
}
