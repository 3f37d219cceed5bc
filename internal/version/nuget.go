package version

import (
	"cmp"
	"strings"

	depsdev "deps.dev/util/semver"
)

// NuGet has four numbers and ignores case. A bare version is a minimum, and restore picks just that version if it exists.
// See https://learn.microsoft.com/nuget/concepts/package-versioning.
func NuGet() *Scheme {
	s := withOrder(&Scheme{parse: parseNuGet, read: readNuGet}, hasHyphen)
	s.classify = func(pin Pin) (Pinning, string, bool) {
		b, ok := readNuGet(pin.Spec)
		if !ok || len(b) != 1 || b[0].operator != ">=" || strings.Contains(pin.Spec, "*") {
			return 0, "", false
		}
		return Exact, b[0].operand, true
	}
	s.takes = func(pin Pin, release string) Answer {
		if !strings.Contains(pin.Spec, "*") {
			return No
		}
		return s.Admits(pin.Spec, release)
	}
	return s
}

// hasHyphen knows a prerelease in SemVer and its kin.
func hasHyphen(v Version) bool {
	withoutBuild, _, _ := strings.Cut(v.text, "+")
	return strings.Contains(withoutBuild, "-")
}

func parseNuGet(text string) (point, bool) {
	parsed, err := depsdev.NuGet.Parse(text)
	return ordered{parsed}, err == nil && !parsed.IsWildcard() && !strings.Contains(text, "*")
}

func readNuGet(text string) (branch, bool) {
	numbers, label, _ := strings.Cut(text, "-")
	prefix, isWild := cutWildcard(numbers)
	switch {
	case strings.ContainsAny(text, "[("):
		return readBrackets(strings.ReplaceAll(text, ".*", ""))
	case numbers == "*":
		return nil, true
	case isWild:
		return startingWith(prefix), true
	case strings.HasSuffix(label, "*"):
		return branch{{">=", numbers + "-" + cmp.Or(strings.TrimRight(label, ".-*"), "0")}, {"<=", numbers}}, true
	default:
		_, isVersion := parseNuGet(text)
		return branch{{">=", text}}, isVersion
	}
}
