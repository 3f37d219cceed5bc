// Package routes maps changed files to the pages of a web application.
package routes

import (
	"io/fs"
	"path"
	"slices"

	"github.com/blastradius/blastradius/internal/source"
)

// Project is the files of a repository, and the applications among them. It is not for concurrent use.
type Project struct {
	*source.Tree
	apps []app
}

// NewProject finds the applications. It reads nothing but package.json files.
func NewProject(files fs.FS, paths []string) *Project {
	p := &Project{Tree: source.NewTree(files, paths)}
	p.ExtraAliases = p.appAliases
	frameworks := []framework{next(), svelteKit(), reactRouter(), nuxt(), astro()}
	for _, file := range p.Paths {
		for _, f := range frameworks {
			known := func(a app) bool { return a.dir == path.Dir(file) && a.name == f.name }
			if p.marks(file, f) && !slices.ContainsFunc(p.apps, known) {
				p.apps = append(p.apps, app{p, path.Dir(file), f})
			}
		}
	}
	// A framework with its own routing has one of these routers inside it.
	router := codeRouter()
	for _, file := range p.Paths {
		dir := path.Dir(file)
		if p.marks(file, router) && !slices.ContainsFunc(p.apps, func(a app) bool { return a.dir == dir }) {
			p.apps = append(p.apps, app{p, dir, router})
		}
	}
	return p
}

func (p *Project) marks(file string, f framework) bool {
	if path.Base(file) != "package.json" {
		return slices.Contains(f.configs, source.Stem(file))
	}
	return slices.ContainsFunc(f.markers, func(name string) bool {
		return p.JSON(file).Get("dependencies", name) != nil || p.JSON(file).Get("devDependencies", name) != nil
	})
}

// HasApps reports whether a known framework is in use.
func (p *Project) HasApps() bool { return len(p.apps) > 0 }

// named lists the source files of one folder that have one of these stems.
func (p *Project) named(dir string, stems ...string) (files []string) {
	for _, name := range stems {
		for _, file := range p.WithPrefix(path.Join(dir, name) + ".") {
			if path.Dir(file) == dir && source.Stem(file) == name && source.IsModule(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// appAliases gives the aliases that the app in a folder gets from its framework and its bundler's config.
func (p *Project) appAliases(dir string) (aliases []source.Alias) {
	for _, a := range p.apps {
		if a.dir == dir {
			config := a.config(append([]string{"vite.config"}, a.configs...)...)
			aliases = slices.Concat(aliases, a.builtins(a), source.WrittenAliases(dir, config))
		}
	}
	return aliases
}
