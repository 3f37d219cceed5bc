package version

import (
	"slices"
	"strings"
)

// Pinning says how tightly a spec holds, worst first.
type Pinning uint8

// The pinnings. The index stores their numbers.
const (
	Unpinned Pinning = iota
	Partial
	UnknownPinning
	Exact
	SHA
)

func (p Pinning) String() string {
	return [...]string{"unpinned", "partial", "unknown", "exact", "sha"}[p]
}

// Pin is what a reference says about versions.
type Pin struct {
	// Spec is as written, Resolved is a lockfile's version, and Hint the version in a comment beside a commit.
	Spec, Resolved, Hint string
	FromGit, FromURL     bool
}

// Pinning says how tightly a pin holds, by its spec and origin. A lockfile plays no part.
func (s *Scheme) Pinning(pin Pin) Pinning {
	pinning, _ := s.classifyPin(pin)
	return pinning
}

// InUse is the version that a lockfile selects, else the one that an exact spec names, else empty.
func (s *Scheme) InUse(pin Pin) string {
	if pin.Resolved != "" {
		return pin.Resolved
	}
	pin.Spec, _, _ = strings.Cut(pin.Spec, "@sha256:")
	if pinning, named := s.classifyPin(pin); pinning == Exact {
		return named
	}
	return ""
}

// classifyPin also gives the version that the spec names, which counts only when it is Exact.
func (s *Scheme) classifyPin(pin Pin) (Pinning, string) {
	pin.Spec = strings.TrimSpace(pin.Spec)
	switch {
	case hasDigest(pin.Spec):
		return SHA, ""
	case len(pin.Spec) > maxSpecLength || strings.ContainsAny(pin.Spec, "${"), pin.FromURL && pin.Spec == "":
		return UnknownPinning, ""
	}
	if s.classify != nil {
		if pinning, named, ok := s.classify(pin); ok {
			return pinning, named
		}
	}
	if pin.FromGit || s.refs {
		return refPinning(pin.Spec), strings.TrimPrefix(pin.Spec, "refs/tags/")
	}
	return s.classifyRange(pin.Spec)
}

func hasDigest(spec string) bool {
	return strings.Contains(spec, "sha256:") || strings.Contains(spec, "sha512:") || strings.Contains(spec, "#sha256=")
}

func (s *Scheme) classifyRange(spec string) (Pinning, string) {
	branches, ok := s.readBranches(spec)
	switch {
	case spec == "" || spec == "latest" || !ok && s.isLabel != nil && s.isLabel(spec):
		return Unpinned, ""
	case !ok:
		return UnknownPinning, ""
	case slices.ContainsFunc(branches, branch.unbounded):
		return Unpinned, ""
	case len(branches) > 1:
		return Partial, ""
	}
	for _, c := range branches[0] {
		if named, isExact := s.exactVersion(c); isExact {
			return Exact, named
		}
	}
	return Partial, ""
}

// unbounded reports whether the branch is `*`, or `>=0`, which says the same.
func (b branch) unbounded() bool {
	return !slices.ContainsFunc(b, func(c comparator) bool {
		fromZero := c.operator == ">=" && strings.Trim(c.operand, "0.-") == ""
		return c.operand != "" && !fromZero
	})
}

func (s *Scheme) exactVersion(c comparator) (string, bool) {
	if s.exact != nil {
		return s.exact(c)
	}
	return c.operand, c.operator == "=" && split(c.operand).full()
}
