package routes

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/source"
)

// app is a folder that one framework builds.
type app struct {
	*Project
	dir string
	framework
}

// framework finds the pages of an app from its file names.
type framework struct {
	name string
	// markers are the packages, and configs the file stems, that show that an app uses it.
	markers, configs []string
	// runtime is what every page runs on without importing it. A name that ends in "/" is a scope.
	runtime []string
	// shared are globs, from the app's folder, for the files that every page passes through.
	shared []string
	// endpoints is nil when the routes are declared in code.
	endpoints func(app) []endpoint
	// builtins are the aliases that it gives without being asked.
	builtins func(app) []source.Alias
}

// endpoint is something that answers a route.
type endpoint struct {
	route, file string
	// parts are the other files that its entry in a route table names.
	parts []string
	// wrappers are its layouts, loaders and error pages, none of which it imports.
	wrappers []string
	// handler is true for what answers with data and not with a page.
	handler bool
}

// config is the text of the app's config files with these stems.
func (a app) config(stems ...string) (content string) {
	for _, file := range a.named(a.dir, stems...) {
		content += a.Read(file) + "\n"
	}
	return content
}

func (a app) join(parts ...string) string { return path.Join(a.dir, path.Join(parts...)) }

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
		".env", ".env.production", ".env.development", ".env.local", "tsconfig.json", "jsconfig.json", ".babelrc", "server.{js,mjs,ts}", ".postcssrc*",
		"vite.config.*", "postcss.config.*", "tailwind.config.*", "uno.config.*", "unocss.config.*", "babel.config.*",
	})
	for _, name := range a.configs {
		patterns = append(patterns, name+".*")
	}
	for _, script := range []string{"start", "dev"} {
		patterns = append(patterns, slices.DeleteFunc(strings.Fields(a.JSON(a.join("package.json")).Get("scripts", script).Text()), func(word string) bool {
			return !source.IsScript(word) || strings.Contains(word, "*")
		})...)
	}
	for _, pattern := range patterns {
		files = append(files, a.Glob(a.join(pattern))...)
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return (source.IsScript(file) || source.IsComponent(file)) && !source.IsModule(file)
	})
}

// runsOn reports whether every page of an app runs on a package.
func (a app) runsOn(name string) bool {
	return slices.ContainsFunc(a.runtime, func(part string) bool {
		return name == part || strings.HasSuffix(part, "/") && strings.HasPrefix(name, part)
	})
}

// owns reports whether a file under the app's folder belongs to it, and not to an app nested in it.
func (a app) owns(file string) bool {
	return !slices.ContainsFunc(a.apps, func(other app) bool {
		return other.dir != a.dir && within(a.dir, other.dir) && within(other.dir, file)
	})
}
