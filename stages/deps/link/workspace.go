package link

import (
	"iter"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

// site is a folder, as the package managers of one type see it.
type site struct {
	kind ecosystem.Type
	dir  string
}

// upwards yields the site and each above it, with the first one's folder relative to that.
func (s site) upwards() iter.Seq2[site, string] {
	return func(yield func(site, string) bool) {
		at, below := s, "."
		for yield(at, below) && at.dir != path.Dir(at.dir) {
			at.dir, below = path.Dir(at.dir), path.Join(path.Base(at.dir), below)
		}
	}
}

// workspaces are the repository's own projects.
type workspaces struct {
	projects map[site]*dep.Project
	named    map[dep.Artifact][]site
}

func findWorkspaces(files []dep.File) workspaces {
	w := workspaces{projects: map[site]*dep.Project{}, named: map[dep.Artifact][]site{}}
	for i := range files {
		if kind, ok := ecosystem.OfManifest(files[i].Path); ok && files[i].Project != nil && files[i].Project.Type != "" {
			at, own := site{kind, path.Dir(files[i].Path)}, dep.Artifact{Type: kind, Name: files[i].Project.Name}
			w.projects[at], w.named[own] = files[i].Project, append(w.named[own], at)
		}
	}
	return w
}

// root is the nearest project above that lists the site as a member, else the site itself.
func (w workspaces) root(member site) site {
	for at, below := range member.upwards() {
		if project := w.projects[at]; project != nil && at != member && ListsMember(project.Members, below) {
			return at
		}
	}
	return member
}

// ListsMember reports whether the globs of a workspace take in a folder, given relative to its root.
func ListsMember(members []string, dir string) bool {
	listed := false
	for _, pattern := range members {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		if doublestar.MatchUnvalidated(path.Clean(pattern), dir) {
			listed = !excludes
		}
	}
	return listed
}

// isSibling reports whether another project of the manifest's workspace meets the reference.
func (w workspaces) isSibling(manifest string, ref dep.Reference) bool {
	from := site{ref.Type, path.Dir(manifest)}
	if _, ok := ecosystem.OfManifest(manifest); !ok || ref.Origin != dep.Registry {
		return false
	}
	rules := ecosystem.Of(ref.Type).Link
	for _, other := range w.named[ref.Artifact] {
		root := w.root(other)
		if other == from || root != w.root(from) || rules.RootIsNoSibling && other == root || rules.KeepsAliases && ref.Alias != "" {
			continue
		}
		own := w.projects[other].Version
		if ref.Spec == "*" || rules.SiblingAtAnyVersion || admits(ref, own) == version.Yes {
			return true
		}
	}
	return false
}
