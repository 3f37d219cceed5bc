package images

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// maxComposeChain bounds how many includes or extends are followed in a row, which ends cycles.
const maxComposeChain = 8

// defaultComposeNames are the files that Compose reads when it is given none.
func defaultComposeNames() []string {
	return []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}
}

// composeProject reads the other files that bear on one Compose file.
type composeProject struct {
	source dep.Source
	files  map[string]*tree.Node
	// found holds the results of environments.
	found map[string][]map[string]string
}

func newComposeProject(source dep.Source) composeProject {
	return composeProject{source: source, files: map[string]*tree.Node{}, found: map[string][]map[string]string{}}
}

func (p composeProject) open(file string) *tree.Node {
	if _, known := p.files[file]; !known {
		p.files[file] = manifest.ReadYAMLAt(p.source, file, composeWords()...)
	}
	return p.files[file]
}

// composeLink is an include or extends of a local file.
type composeLink struct {
	file string
	line int
	// envFiles give the values that the linking file's environment lacks.
	envFiles []string
}

func composeLinks(file string, doc *tree.Node) (links []composeLink) {
	for _, include := range doc.Get("include").Elements() {
		paths := manifest.ScalarOrField(include, "path").OneOrMany()
		var envFiles []string
		for _, name := range include.Get("env_file").OneOrMany() {
			envFiles = append(envFiles, manifest.Beside(file, manifest.ScalarOrField(name, "path").Text()))
		}
		if folder := include.Get("project_directory").Text(); len(envFiles) == 0 && folder != "" {
			envFiles = []string{manifest.Beside(file, folder+"/.env")}
		} else if len(envFiles) == 0 && len(paths) > 0 {
			envFiles = []string{manifest.Beside(manifest.Beside(file, paths[0].Value), ".env")}
		}
		for _, name := range paths {
			links = append(links, composeLink{manifest.Beside(file, name.Value), name.Line, envFiles})
		}
	}
	for _, service := range doc.Get("services").Entries() {
		if name := service.Value.Get("extends", "file"); name.Text() != "" {
			links = append(links, composeLink{file: manifest.Beside(file, name.Value), line: name.Line})
		}
	}
	return links
}

// environment is what the linked file is interpolated with. The linking file's values win.
func (l composeLink) environment(source dep.Source, outer map[string]string) map[string]string {
	values := map[string]string{}
	for _, file := range l.envFiles {
		maps.Copy(values, readDotenv(source, file))
	}
	maps.Copy(values, outer)
	return values
}

// possibleParents are the files in which a Compose file looks for an include or extends of itself.
func possibleParents(file string) (parents []string) {
	for dir := range manifest.FoldersAbove(file) {
		for _, name := range defaultComposeNames() {
			if parent := path.Join(dir, name); parent != file {
				parents = append(parents, parent)
			}
		}
	}
	return parents
}

// environments gives the variables under which a file is used: one set for each link to it, else those of its own .env.
func (p composeProject) environments(file string) []map[string]string {
	if known, ok := p.found[file]; ok {
		return known
	}
	// This stands while the parents are searched, which ends cycles.
	p.found[file] = []map[string]string{readDotenv(p.source, manifest.Beside(file, ".env"))}
	var all []map[string]string
	for _, parent := range possibleParents(file) {
		for _, link := range composeLinks(parent, p.open(parent)) {
			if link.file != file {
				continue
			}
			for _, outer := range p.environments(parent) {
				values := link.environment(p.source, outer)
				if !slices.ContainsFunc(all, func(known map[string]string) bool { return maps.Equal(known, values) }) {
					all = append(all, values)
				}
			}
		}
	}
	if len(all) > 0 {
		p.found[file] = all
	}
	return p.found[file]
}

func composeVariables(values map[string]string) func() manifest.Variables {
	return sync.OnceValue(func() manifest.Variables {
		return manifest.NewVariables(func(name string) (string, bool) {
			value, ok := values[name]
			return value, ok
		})
	})
}

// addLinkedImages records, at each link, the images that only this file's variables give to the linked file.
func (p composeProject) addLinkedImages(doc *tree.Node, facts *dep.Facts) {
	for _, link := range composeLinks(p.source.Path, doc) {
		if slices.Contains(possibleParents(link.file), p.source.Path) {
			continue
		}
		for _, service := range p.open(link.file).Get("services").Entries() {
			if !strings.Contains(service.Value.Get("image").Text(), "$") || p.builds(link.file, p.open(link.file), service.Key) {
				continue
			}
			alone := composeImage(service.Value, composeVariables(p.environments(link.file)[0]))
			for _, outer := range p.environments(p.source.Path) {
				if here := composeImage(service.Value, composeVariables(link.environment(p.source, outer))); here != alone {
					Add(facts, tree.Token{Line: link.line}, here)
				}
			}
		}
	}
}

// builds reports whether a service has a build section: its own, one that it extends, or one from the file that Compose merges with this.
func (p composeProject) builds(file string, doc *tree.Node, service string) bool {
	if own := doc.Get("services", service, "build"); own != nil {
		return own.Kind != tree.Null
	}
	return p.inheritsBuild(file, doc, service) || slices.ContainsFunc(mergedWith(file), func(other string) bool {
		return p.inheritsBuild(other, p.open(other), service)
	})
}

func (p composeProject) inheritsBuild(file string, doc *tree.Node, name string) bool {
	for range maxComposeChain {
		service := doc.Get("services", name)
		if build := service.Get("build"); build != nil || service.Get("extends") == nil {
			return build != nil && build.Kind != tree.Null
		}
		name = manifest.ScalarOrField(service.Get("extends"), "service").Text()
		if other := service.Get("extends", "file").Text(); other != "" {
			file = manifest.Beside(file, other)
			doc = p.open(file)
		}
	}
	return false
}

// mergedWith pairs compose.yaml with compose.override.yaml, either way round.
func mergedWith(file string) []string {
	stem, isOverride := strings.CutSuffix(strings.TrimSuffix(file, path.Ext(file)), ".override")
	if !isOverride {
		stem += ".override"
	}
	return []string{stem + ".yaml", stem + ".yml"}
}
