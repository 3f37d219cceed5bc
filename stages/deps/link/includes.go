package link

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// includes is the graph of requirements files, or of kustomizations, that take in other files.
type includes struct {
	below, above map[*dep.File][]*dep.File
	// entries holds the results of entryPoints.
	entries map[*dep.File][]*dep.File
}

func newIncludes(files []*dep.File, byPath map[string]*dep.File) includes {
	in := includes{below: map[*dep.File][]*dep.File{}, above: map[*dep.File][]*dep.File{}, entries: map[*dep.File][]*dep.File{}}
	for _, file := range files {
		if file.Project == nil {
			continue
		}
		for _, name := range file.Project.Includes {
			// Kustomize takes a folder for the kustomization in it.
			for _, inside := range []string{"", "kustomization.yaml", "kustomization.yml", "Kustomization"} {
				if other := byPath[path.Join(name, inside)]; other != nil {
					in.below[file] = append(in.below[file], other)
					in.above[other] = append(in.above[other], file)
				}
			}
		}
	}
	return in
}

// follow lists a file and all that the edges lead to, nearest first.
func follow(start *dep.File, edges map[*dep.File][]*dep.File) []*dep.File {
	found, seen := []*dep.File{start}, map[*dep.File]bool{start: true}
	for i := 0; i < len(found); i++ {
		for _, next := range edges[found[i]] {
			if !seen[next] {
				found, seen[next] = append(found, next), true
			}
		}
	}
	return found
}

// entryPoints are the files that a person gives to the tool, and that lead to this one. There is at least one.
func (in includes) entryPoints(file *dep.File) []*dep.File {
	if in.entries[file] == nil {
		found := slices.DeleteFunc(follow(file, in.above), func(f *dep.File) bool { return !in.isEntryPoint(f) })
		if len(found) == 0 {
			found = []*dep.File{file}
		}
		in.entries[file] = found
	}
	return in.entries[file]
}

// isEntryPoint allows for production being installed from a file that the one for development includes.
func (in includes) isEntryPoint(file *dep.File) bool {
	if strings.HasPrefix(path.Base(file.Path), "requirements.") {
		return true
	}
	return !slices.ContainsFunc(in.above[file], func(parent *dep.File) bool { return file.IsForDevelopment() || !parent.IsForDevelopment() })
}
