package link

import (
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

// isPlaceholder reports whether an image floats only as written: every kustomization that deploys it sets another.
func (l *linker) isPlaceholder(file *dep.File, ref dep.Reference) bool {
	if ref.Type != ecosystem.DockerImage || len(l.includes.above[file]) == 0 || ref.Pinning() != version.Unpinned {
		return false
	}
	// The search goes upwards, and stops at each kustomization that sets the image.
	queue, seen := []*dep.File{file}, map[*dep.File]bool{file: true}
	replaced := false
	for i := 0; i < len(queue); i++ {
		parents := l.includes.above[queue[i]]
		if len(parents) == 0 {
			return false
		}
		for _, parent := range parents {
			if l.setsImage(parent, ref.Name, file) {
				replaced = true
			} else if !seen[parent] {
				queue, seen[parent] = append(queue, parent), true
			}
		}
	}
	return replaced
}

// setsImage looks in a kustomization, and in the files of its transformers other than the one that asks.
func (l *linker) setsImage(kustomization *dep.File, name string, asking *dep.File) bool {
	sets := func(file *dep.File) bool {
		return slices.ContainsFunc(file.Overrides, func(o dep.Override) bool { return o.Of == name })
	}
	return sets(kustomization) || slices.ContainsFunc(l.includes.below[kustomization], func(file *dep.File) bool {
		return file != asking && file.Project == nil && sets(file)
	})
}

// inheritedTag is the tag that an image keeps when a kustomization changes its name alone; empty unless its resources agree on one.
func (l *linker) inheritedTag(file *dep.File, ref dep.Reference) string {
	i := slices.IndexFunc(file.Overrides, func(o dep.Override) bool { return o.With.Artifact == ref.Artifact && o.With.Span.Line == ref.Span.Line })
	if ref.Type != ecosystem.DockerImage || ref.Spec != "" || i < 0 {
		return ""
	}
	tag := ""
	for _, resource := range follow(file, l.includes.below)[1:] {
		for _, image := range resource.References {
			if image.Type != ecosystem.DockerImage || image.Name != file.Overrides[i].Of || image.Pinning() == version.Unpinned {
				continue
			}
			if tag != "" && tag != image.Spec {
				return ""
			}
			tag = image.Spec
		}
	}
	return tag
}
