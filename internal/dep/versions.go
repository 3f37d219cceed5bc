package dep

import "github.com/blastradius/blastradius/internal/version"

func (r Reference) pin() version.Pin {
	return version.Pin{Spec: r.Spec, Resolved: r.Resolved, Hint: r.Hint, FromGit: r.Origin == Git, FromURL: r.Origin == URL}
}

// Pinning says how tightly the reference holds, by its spec and origin. A lockfile plays no part.
func (r Reference) Pinning() version.Pinning { return r.Type.Versions().Pinning(r.pin()) }

// InUse is the version that a lockfile selects, else the one that an exact spec names, else empty.
func (r Reference) InUse() string { return r.Type.Versions().InUse(r.pin()) }

// Wanted is the version in use, else the spec.
func (r Reference) Wanted() version.Wanted { return r.Type.Versions().Wanted(r.pin()) }

// Floor is the first version that the reference can mean; its spec where that is not known.
func (r Reference) Floor() string { return r.Wanted().Floor(r.Type.Versions()) }

// Takes says whether the range or moving tag admits a release, whatever a lockfile holds it to for now.
func (r Reference) Takes(release string) version.Answer {
	return r.Type.Versions().Takes(r.pin(), release)
}

// Within says whether the reference is, or can resolve to, a version in a range that a person gave.
func (r Reference) Within(text string) version.Answer { return r.Type.Versions().Within(r.pin(), text) }
