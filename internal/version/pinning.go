package version

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// Pinning says how tightly a reference holds, by its spec and origin. A lockfile plays no part.
func Pinning(ref dep.Reference) dep.Pinning {
	pinning, _ := classify(ref)
	return pinning
}

// InUse is the version that a lockfile selects, else the one that an exact spec names, else empty.
func InUse(ref dep.Reference) string {
	if ref.Resolved != "" {
		return ref.Resolved
	}
	ref.Spec, _, _ = strings.Cut(ref.Spec, "@sha256:")
	if pinning, named := classify(ref); pinning == dep.Exact {
		return named
	}
	return ""
}

// classify also gives the version that the spec names, which counts only when it is Exact.
func classify(ref dep.Reference) (dep.Pinning, string) {
	spec := strings.TrimSpace(ref.Spec)
	switch {
	case hasDigest(spec):
		return dep.SHA, ""
	case len(spec) > maxSpecLength || strings.ContainsAny(spec, "${"), ref.Origin == dep.URL && spec == "":
		return dep.UnknownPinning, ""
	case ref.Type == dep.DockerImage:
		return tagPinning(spec), spec
	case ref.Type == dep.NPMPackage && ref.Origin == dep.Git:
		_, fragment, _ := strings.Cut(spec, "#")
		return classifyFragment(fragment)
	case ref.Origin == dep.Git || namesRefs(ref.Type):
		return refPinning(spec), strings.TrimPrefix(spec, "refs/tags/")
	default:
		return classifyRange(ref.Type, spec)
	}
}

func hasDigest(spec string) bool {
	return strings.Contains(spec, "sha256:") || strings.Contains(spec, "sha512:") || strings.Contains(spec, "#sha256=")
}

// classifyFragment reads what follows "#" in an npm git address: a ref, npm's `semver:`, or Yarn's `commit=` and `tag=`.
func classifyFragment(fragment string) (dep.Pinning, string) {
	for part := range strings.SplitSeq(fragment, "&") {
		key, value := "", part
		if i := strings.IndexAny(part, ":="); i >= 0 {
			key, value = part[:i], part[i+1:]
		}
		switch key {
		case "semver":
			return classifyRange(dep.NPMPackage, value)
		case "", "commit", "tag":
			return refPinning(value), value
		}
	}
	return dep.Unpinned, ""
}

func classifyRange(t dep.Type, spec string) (dep.Pinning, string) {
	branches, ok := readBranches(t, spec)
	switch {
	case spec == "" || spec == "latest" || !ok && t == dep.NPMPackage && distTag(spec):
		return dep.Unpinned, ""
	case !ok:
		return dep.UnknownPinning, ""
	case slices.ContainsFunc(branches, branch.unbounded):
		return dep.Unpinned, ""
	}
	if i := slices.IndexFunc(branches[0], func(c comparator) bool { return c.exact(t) }); i >= 0 && len(branches) == 1 {
		if t == dep.NPMPackage {
			return dep.Exact, strings.TrimPrefix(branches[0][i].operand, "v")
		}
		return dep.Exact, branches[0][i].operand
	}
	return dep.Partial, ""
}

// unbounded reports whether the branch is `*`, or `>=0`, which says the same.
func (b branch) unbounded() bool {
	return !slices.ContainsFunc(b, func(c comparator) bool {
		fromZero := c.operator == ">=" && strings.Trim(c.operand, "0.-") == ""
		return c.operand != "" && !fromZero
	})
}

func (c comparator) exact(t dep.Type) bool {
	if t == dep.PythonPackage {
		return c.operator == "=" && !strings.HasSuffix(c.operand, ".*")
	}
	return c.operator == "=" && split(c.operand).full()
}
