package version

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// search reads a range that a person gives on the command line. It is npm's for every type but Python,
// so that "<1.2.6" works on an action too, and "1.2.3" is that version of a crate and not all after it.
func search(t dep.Type, text string) (dep.Type, Spec) {
	if t != dep.PythonPackage {
		return dep.NPMPackage, ParseSpec(dep.NPMPackage, strings.ReplaceAll(text, ",", " "))
	}
	if text != "" && strings.Contains(digits, text[:1]) {
		text = "==" + text
	}
	return t, ParseSpec(t, text)
}

// IsRange reports whether Within can read a range.
func IsRange(t dep.Type, text string) bool {
	_, spec := search(t, text)
	return len(spec.branches) > 0
}

// Within says whether a reference is, or can resolve to, a version in a range. A prerelease is within it if its release is.
func Within(ref dep.Reference, text string) Answer {
	kind, sought := search(ref.Type, text)
	if inUse := InUse(ref); inUse != "" {
		v, _ := Parse(kind, inUse)
		if plain, ok := Parse(kind, split(inUse).filled(0).String()); ok && len(split(inUse).numbers) > 0 && sought.Admits(plain) == Yes {
			return Yes
		}
		return sought.Admits(v)
	}
	held := ParseSpec(ref.Type, ref.Spec)
	if len(held.branches) == 0 || Pinning(ref) != dep.Partial {
		return Unknown
	}
	// Two sets of ranges meet, if at all, next to a version that one of them names.
	for _, landmark := range slices.Concat([]string{"0.0.0"}, held.written, sought.written) {
		for _, candidate := range neighbours(kind, landmark, fullLength) {
			if v, ok := Parse(kind, candidate); ok && sought.Admits(v) == Yes && held.Admits(v) == Yes {
				return Yes
			}
		}
	}
	return No
}
