package dep

import (
	"iter"
	"slices"
)

// Unreadable starts the reason of a gap that stands for a whole file.
const Unreadable = "cannot be read: "

// Artifacts yields each artifact that the facts name as a dependency, as written and with repeats.
func (f Facts) Artifacts() iter.Seq[Artifact] {
	return func(yield func(Artifact) bool) {
		for _, ref := range f.References {
			if !yield(ref.Artifact) {
				return
			}
		}
		if f.Lock == nil {
			return
		}
		for _, locked := range f.Lock.Packages {
			if locked.Name != "" && !yield(Artifact{Type: f.Lock.Type, Name: locked.Name}) {
				return
			}
		}
	}
}

// Remove takes artifacts out of the facts. A locked package stays as a nameless
// node, so that the packages which it needs are still reached through it.
func (f *Facts) Remove(unwanted func(Artifact) bool) {
	f.References = slices.DeleteFunc(f.References, func(r Reference) bool { return unwanted(r.Artifact) })
	f.Declares = slices.DeleteFunc(f.Declares, func(d Declaration) bool { return unwanted(d.Artifact) })
	if f.Lock == nil {
		return
	}
	for i := range f.Lock.Packages {
		if locked := &f.Lock.Packages[i]; unwanted(Artifact{Type: f.Lock.Type, Name: locked.Name}) {
			locked.Name, locked.Version = "", ""
		}
	}
}
