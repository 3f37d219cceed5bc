package resolve

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/version"
)

// exactRequirements finds what decides a range in pip's constraints or pip-compile's output, and sets its version.
func (l *linker) exactRequirements(file *dep.File, ref *dep.Reference) []dep.Reference {
	if file.Project == nil || len(file.Project.PinnedBy) == 0 || ref.Origin != dep.Registry {
		return nil
	}
	var found []dep.Reference
	for _, path := range file.Project.PinnedBy {
		// A file that is pinned in turn may hand its own pins on, so an exact version stays where it is.
		if other := l.files[path]; other != nil && (exactVersion(*ref) == "" || strings.HasSuffix(file.Path, ".in") && !strings.HasSuffix(path, ".in")) {
			found = append(found, exactIn(other, *ref)...)
		}
	}
	if len(found) > 0 {
		ref.Resolved = cmp.Or(ref.Resolved, exactVersion(found[0]))
	}
	return found
}

func exactIn(file *dep.File, ref dep.Reference) []dep.Reference {
	var found []dep.Reference
	for _, other := range file.References {
		if other.Artifact == ref.Artifact && exactVersion(other) != "" && admits(ref, exactVersion(other)) == version.Yes {
			found = append(found, other)
		}
	}
	return found
}

// exactVersion is the version in "==1.2.3", and empty for any other spec.
func exactVersion(ref dep.Reference) string {
	text, exact := strings.CutPrefix(ref.Spec, "==")
	if !exact || strings.ContainsAny(text, ",*") {
		return ""
	}
	return strings.TrimLeft(text, "= ")
}

// joinPinned makes each such range a user of the exact requirement's pin.
func (l *linker) joinPinned() {
	for i := 0; i < len(l.Pins) && len(l.pinnedBy) > 0; i++ {
		l.Pins[i].Users = append(l.Pins[i].Users, l.pinnedBy[l.Pins[i].Reference]...)
	}
}
