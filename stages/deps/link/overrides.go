package link

import (
	"cmp"
	"path"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

func overrideIn(file *dep.File, override dep.Override) dep.Reference {
	override.With.File = file.Path
	return override.With
}

// overriding finds the override, in the root of a manifest's workspace, that decides a range which no lockfile does.
func (l *linker) overriding(file *dep.File, ref dep.Reference) []dep.Reference {
	kind, isManifest := ecosystem.OfManifest(file.Path)
	if !isManifest || ref.Scope == dep.Peer {
		return nil
	}
	var found []dep.Reference
	for _, override := range l.overrides[overridden{l.root(site{kind, path.Dir(file.Path)}), writtenName(ref)}] {
		exact := override.With.InUse()
		narrows := override.Effect == dep.Narrows && exact != "" && admits(ref, exact) == version.Yes
		if narrows || override.Effect == dep.Replaces {
			found = append(found, override.With)
		}
	}
	return found
}

// overridden is a name in the workspace at a site.
type overridden struct {
	site
	name string
}

func (l *linker) registerOverrides(file *dep.File) {
	kind, isManifest := ecosystem.OfManifest(file.Path)
	if !isManifest || kind == ecosystem.GoModule {
		return
	}
	for _, override := range file.Overrides {
		key := overridden{site{kind, path.Dir(file.Path)}, override.Of}
		override.With = overrideIn(file, override)
		l.overrides[key] = append(l.overrides[key], override)
	}
}

// addOverrides comes after all ranges are linked, and keeps the references in file and line order.
func (l *linker) addOverrides(files []*dep.File) {
	before := len(l.References)
	for _, file := range files {
		l.pinOverrides(file)
	}
	if len(l.References) > before {
		slices.SortStableFunc(l.References, func(a, b dep.Reference) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Span.Line, b.Span.Line))
		})
	}
}

// pinOverrides examines what a file's overrides would install, unless a lockfile shows their effect.
func (l *linker) pinOverrides(file *dep.File) {
	if len(file.Overrides) == 0 {
		return
	}
	governors := l.governors(file)
	for _, override := range file.Overrides {
		ref := overrideIn(file, override)
		users := l.pinnedBy[ref]
		isPackage := ref.Type == ecosystem.NPMPackage || ref.Type == ecosystem.PythonPackage
		if !isPackage || ref.Name == "" || len(users) == 0 && (l.absorbed[ref] || l.isOverrideLocked(file, override, governors)) {
			continue
		}
		pin := dep.Pin{Reference: ref, Users: []dep.Reference{ref}}
		l.References, l.Pins = append(l.References, ref), append(l.Pins, pin)
	}
}

// isOverrideLocked is false for a lockfile that has the package only at versions which the override rules out.
func (l *linker) isOverrideLocked(file *dep.File, override dep.Override, governors []governor) bool {
	for _, g := range governors {
		versions := g.versions()[override.With.Name]
		meets := func(locked string) bool { return admits(override.With, locked) != version.No }
		if len(versions) > 0 && override.Effect != dep.Indirect && !slices.ContainsFunc(versions, meets) {
			return false
		}
	}
	return len(governors) > 0 || len(l.compiled[file.Path]) > 0
}
