// Package routes maps changed files to the pages of a web application.
package routes

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tree"
)

// Project is the files of a repository, and the applications among them. It is not for concurrent use.
type Project struct {
	files fs.FS
	// paths are sorted. They include what the diff deleted, so that what still imports such a file is found.
	paths      []string
	documents  map[string]*tree.Node
	aliases    map[string][]alias
	workspaces func() map[string]string
	apps       []app
}

// NewProject finds the applications. It reads nothing but package.json files.
func NewProject(files fs.FS, paths []string) *Project {
	paths = slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return strings.Contains("/"+file, "/node_modules/") })
	slices.Sort(paths)
	p := &Project{files: files, paths: slices.Compact(paths), documents: map[string]*tree.Node{}, aliases: map[string][]alias{}}
	p.workspaces = sync.OnceValue(p.findWorkspaces)
	frameworks := []framework{next(), svelteKit(), reactRouter(), nuxt(), astro()}
	for _, file := range p.paths {
		for _, f := range frameworks {
			known := func(a app) bool { return a.dir == path.Dir(file) && a.name == f.name }
			if p.marks(file, f) && !slices.ContainsFunc(p.apps, known) {
				p.apps = append(p.apps, app{p, path.Dir(file), f})
			}
		}
	}
	return p
}

func (p *Project) marks(file string, f framework) bool {
	if path.Base(file) != "package.json" {
		return slices.Contains(f.configs, stem(file))
	}
	return slices.ContainsFunc(f.markers, func(name string) bool {
		return p.json(file).Get("dependencies", name) != nil || p.json(file).Get("devDependencies", name) != nil
	})
}

// HasApps reports whether a known framework is in use.
func (p *Project) HasApps() bool { return len(p.apps) > 0 }

func (p *Project) has(file string) bool {
	_, found := slices.BinarySearch(p.paths, file)
	return found
}

// withPrefix lists the paths that start with some text. The caller must not change them.
func (p *Project) withPrefix(prefix string) []string { return withPrefix(p.paths, prefix) }

func withPrefix(sorted []string, prefix string) []string {
	start, _ := slices.BinarySearch(sorted, prefix)
	end, _ := slices.BinarySearch(sorted, prefix+"\xff")
	return sorted[start:end:end]
}

// under lists the files in a folder and below it.
func (p *Project) under(dir string) []string {
	if dir == "." {
		return slices.Clip(p.paths)
	}
	return p.withPrefix(dir + "/")
}

// named lists the source files of one folder that have one of these stems.
func (p *Project) named(dir string, stems ...string) (files []string) {
	for _, name := range stems {
		for _, file := range p.withPrefix(path.Join(dir, name) + ".") {
			if path.Dir(file) == dir && stem(file) == name && isModule(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// read is empty for a file that is gone.
func (p *Project) read(file string) string {
	content, _ := text.Read(p.files, file)
	return content
}

// json is nil for a file that is missing or broken.
func (p *Project) json(file string) *tree.Node {
	node, done := p.documents[file]
	if !done && p.has(file) {
		node, _ = jsondoc.Parse(p.read(file))
		p.documents[file] = node
	}
	return node
}
