package link

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

// constraints are the requirements, by name, that bound what one run of pip installs.
type constraints map[string][]dep.Reference

// constraintsOf gathers the -c files of every file in an install, and the files that were compiled from its entry point.
func (l *linker) constraintsOf(entry *dep.File) constraints {
	if known, ok := l.constraints[entry]; ok {
		return known
	}
	all := constraints{}
	bounds := slices.Clone(l.compiled[entry.Path])
	for _, file := range follow(entry, l.includes.below) {
		for _, override := range file.Overrides {
			if override.Effect == dep.Narrows {
				all[override.Of] = append(all[override.Of], overrideIn(file, override))
			}
		}
		for _, name := range cmp.Or(file.Project, &dep.Project{}).PinnedBy {
			if other := l.files[name]; other != nil {
				bounds = append(bounds, follow(other, l.includes.below)...)
			}
		}
	}
	for _, file := range bounds {
		for _, ref := range file.References {
			all[ref.Name] = append(all[ref.Name], ref)
		}
	}
	l.constraints[entry] = all
	return all
}

// exactRequirements finds the constraints or compiled requirements that decide a range in every install that has it.
func (l *linker) exactRequirements(file *dep.File, ref dep.Reference) (found []dep.Reference) {
	if ref.Type != ecosystem.PythonPackage || ref.Origin != dep.Registry {
		return nil
	}
	for _, entry := range l.includes.entryPoints(file) {
		exact := slices.DeleteFunc(slices.Clone(l.constraintsOf(entry)[ref.Name]), func(other dep.Reference) bool {
			// An exact version stays where it is unless it was compiled, so that no two files hand it to each other.
			stays := exactVersion(ref) != "" && (!isCompilerInput(file.Path) || isCompilerInput(other.File))
			return stays || exactVersion(other) == "" || admits(ref, exactVersion(other)) != version.Yes
		})
		if len(exact) == 0 {
			return nil
		}
		for _, other := range exact {
			if !slices.Contains(found, other) {
				found = append(found, other)
			}
		}
	}
	return found
}

// narrowed adds to a Python range the constraints that every install of it has.
func (l *linker) narrowed(file *dep.File, ref dep.Reference) dep.Reference {
	if ref.Type != ecosystem.PythonPackage || ref.Origin != dep.Registry || ref.InUse() != "" || strings.Contains(ref.Spec, "|") {
		return ref
	}
	entries := l.includes.entryPoints(file)
	bounds := l.constraintsOf(entries[0])[ref.Name]
	// Several constraints on one name are for different platforms.
	if len(bounds) != 1 || bounds[0].Origin != dep.Registry || bounds[0].Spec == "" || bounds[0] == ref {
		return ref
	}
	for _, entry := range entries[1:] {
		if !slices.Equal(l.constraintsOf(entry)[ref.Name], bounds) {
			return ref
		}
	}
	joined := strings.TrimPrefix(ref.Spec+","+bounds[0].Spec, ",")
	if _, admitsAny := ref.Type.Versions().ParseSpec(joined).Reaches(version.Interval{}); admitsAny == version.Yes {
		ref.Spec = joined
		l.absorbed[bounds[0]] = true
	}
	return ref
}

func isCompilerInput(file string) bool {
	_, isManifest := ecosystem.OfManifest(file)
	return isManifest || path.Ext(file) == ".in"
}

// exactVersion is the version in "==1.2.3", and empty for any other spec.
func exactVersion(ref dep.Reference) string {
	text, exact := strings.CutPrefix(ref.Spec, "==")
	if !exact || strings.ContainsAny(text, ",*") {
		return ""
	}
	return strings.TrimLeft(text, "= ")
}

// joinPinned makes each range a user of the pin that decides it, which is for production if any user is.
func (l *linker) joinPinned() {
	for i := 0; i < len(l.Pins) && len(l.pinnedBy) > 0; i++ {
		pin := &l.Pins[i]
		users := l.pinnedBy[pin.Reference]
		pin.Users = append(pin.Users, users...)
		if slices.ContainsFunc(users, func(user dep.Reference) bool { return user.Scope == dep.Production }) {
			pin.Scope = dep.Production
		}
	}
}
