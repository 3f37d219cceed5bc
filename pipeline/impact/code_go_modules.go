package impact

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/source"
)

// goManifests gives a reference to a Go module in every go.mod, since a file gets its modules from its own go.mod and from no other.
// It is empty for a package of another type.
func goManifests(facts []dep.File, ref dep.Reference) (refs []dep.Reference) {
	for _, file := range facts {
		if ref.Type == ecosystem.GoModule && path.Base(file.Path) == "go.mod" {
			refs = append(refs, dep.Reference{Artifact: ref.Artifact, File: file.Path})
		}
	}
	return refs
}

// nestedGoModules lists the other modules of a repository, its own included, whose paths start with that of a reference.
func nestedGoModules(facts []dep.File, ref dep.Reference) (nested []dep.Artifact) {
	for _, file := range facts {
		if file.Lock == nil || file.Lock.Type != ecosystem.GoModule || ref.Type != ecosystem.GoModule {
			continue
		}
		names := lists.Map(file.Lock.Packages, func(required dep.Package) string { return required.Name })
		if file.Project != nil {
			names = append(names, file.Project.Name)
		}
		for _, name := range names {
			if strings.HasPrefix(name, cmp.Or(ref.Alias, ref.Name)+"/") {
				nested = append(nested, dep.Artifact{Type: ref.Type, Name: name}.Canonical())
			}
		}
	}
	return nested
}

// withoutModules leaves out the imports that some modules provide.
func withoutModules(importer source.Importer, modules []dep.Artifact) source.Importer {
	if len(modules) == 0 {
		return importer
	}
	importer.Imports = slices.DeleteFunc(slices.Clone(importer.Imports), func(imported source.Import) bool {
		return slices.ContainsFunc(source.Providers(importer.Path, imported.Specifier), func(a dep.Artifact) bool { return slices.Contains(modules, a) })
	})
	return importer
}
