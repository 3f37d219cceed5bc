// Package contract joins what repositories publish to what uses it, compares an interface
// before and after a change, and says which call sites that breaks and when.
package contract

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// Publications lists what a repository produces. Identity is host/owner/name, and name is owner/name.
func Publications(identity, name string, files []dep.File) []dep.Publication {
	host, _, _ := strings.Cut(identity, "/")
	own := strings.NewReplacer(dep.OwnHost, host, dep.OwnOwner, strings.ToLower(path.Dir(name)), dep.OwnName, strings.ToLower(path.Base(name)))
	pushesOnMerge := slices.ContainsFunc(files, func(file dep.File) bool { return file.PushesOnMerge })
	var published []dep.Publication
	for _, file := range files {
		for _, p := range slices.Concat(file.Publishes, packageOf(file)) {
			p.File, p.Name = file.Path, own.Replace(p.Name)
			p.Tags = slices.Clone(p.Tags)
			for i, tag := range p.Tags {
				p.Tags[i].OnMerge = tag.OnMerge || tag.Declared && pushesOnMerge
			}
			published = append(published, p)
		}
	}
	if host == "" || !strings.Contains(name, "/") {
		return published // Without a remote, other repositories have no name to refer to it by.
	}
	for _, kind := range kinds() {
		if kind.ownNames == nil {
			continue
		}
		for _, artifact := range kind.ownNames(identity, name, files) {
			published = append(published, dep.Publication{Artifact: artifact, Folder: "."})
		}
	}
	return published
}

// packageOf leaves out a private package: an application called "docs" is not the public package of that name.
func packageOf(file dep.File) []dep.Publication {
	project := file.Project
	if project == nil || project.Name == "" || slices.ContainsFunc(file.Declares, func(d dep.Declaration) bool { return d.Private && d.Name == project.Name }) {
		return nil
	}
	artifact := dep.Artifact{Type: project.Type, Name: project.Name}
	return []dep.Publication{{Artifact: artifact, Line: 1, Folder: path.Dir(file.Path), Version: project.Version}}
}
