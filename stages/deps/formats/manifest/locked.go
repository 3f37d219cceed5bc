package manifest

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/version"
)

// LockLastAdded resolves a chart or provider by its lock file, unless the spec has since moved past the locked version.
func LockLastAdded(facts *dep.Facts, locked string) {
	ref := LastAdded(facts)
	if parsed, ok := ref.Type.Versions().Parse(locked); ok && ref.Spec != "" && ref.Type.Versions().ParseSpec(ref.Spec).Admits(parsed) == version.No {
		facts.Unresolved(ref.Span.Line, "the lock file is out of date for %s: its version does not meet the spec", ref.Name)
		return
	}
	ref.Resolved = locked
}

// LastAdded lets a reader complete the reference that it has just recorded.
func LastAdded(facts *dep.Facts) *dep.Reference { return &facts.References[len(facts.References)-1] }
