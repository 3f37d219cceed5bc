package version

import (
	"slices"
	"strings"
)

// searched reads a range that a person gives on the command line. For SemVer and its kin the syntax is npm's,
// so that "<1.2.6" works on an action too, and "1.2.3" is that version of a crate and not all after it.
func (s *Scheme) searched(text string) Spec {
	if s.search != nil {
		return s.search(text)
	}
	return NPM().ParseSpec(strings.ReplaceAll(text, ",", " "))
}

// IsRange reports whether Within can read a range.
func (s *Scheme) IsRange(text string) bool { return len(s.searched(text).branches) > 0 }

// Within says whether a pin is, or can resolve to, a version in a range. A prerelease is within it if its release is.
func (s *Scheme) Within(pin Pin, text string) Answer {
	sought := s.searched(text)
	order := sought.scheme
	if inUse := s.InUse(pin); inUse != "" {
		v, _ := order.Parse(inUse)
		if plain, ok := order.Parse(split(inUse).filled(0).String()); ok && len(split(inUse).numbers) > 0 && sought.Admits(plain) == Yes {
			return Yes
		}
		return sought.Admits(v)
	}
	own := s.ParseSpec(pin.Spec)
	if len(own.branches) == 0 || s.Pinning(pin) != Partial {
		return Unknown
	}
	// Two sets of ranges meet, if at all, next to a version that one of them names.
	for _, landmark := range slices.Concat([]string{"0.0.0"}, own.written, sought.written) {
		for _, candidate := range order.neighbours(landmark, fullLength) {
			if v, ok := order.Parse(candidate); ok && sought.Admits(v) == Yes && own.Admits(v) == Yes {
				return Yes
			}
		}
	}
	return No
}
