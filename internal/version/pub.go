package version

import (
	"cmp"
	"slices"
	"strings"
)

// Pub is SemVer in which a build, as in 1.2.3+4, follows its release. See https://dart.dev/tools/pub/versioning.
func Pub() *Scheme { return withOrder(&Scheme{parse: parsePub, read: readPub}, hasHyphen) }

type pubVersion struct {
	release point
	build   []string
}

func parsePub(text string) (point, bool) {
	release, ok := parseSemantic(text)
	v := pubVersion{release: release}
	if _, build, found := strings.Cut(text, "+"); found {
		v.build = strings.Split(build, ".")
	}
	return v, ok
}

func (v pubVersion) compareTo(other point) int {
	w := other.(pubVersion)
	return cmp.Or(v.release.compareTo(w.release), slices.CompareFunc(v.build, w.build, compareIdentifiers))
}

// compareIdentifiers puts numbers before words, as SemVer does in a prerelease.
func compareIdentifiers(a, b string) int {
	switch {
	case isNumeral(a) && isNumeral(b):
		return compareNumerals(a, b)
	case isNumeral(a):
		return -1
	case isNumeral(b):
		return 1
	default:
		return strings.Compare(a, b)
	}
}

func readPub(text string) (branch, bool) {
	if text == "any" {
		return nil, true
	}
	return expand(strings.ReplaceAll(text, "<", " <"), []string{"<", "<=", ">", ">=", "^"}, func(c comparator) branch {
		switch {
		case c.operator != "^":
			return c.plain()
		case split(c.operand).numbers[0] == 0:
			return holding(c.operand, 2) // Unlike npm's, ^0.0.3 runs to 0.1.0.
		default:
			return holding(c.operand, 1)
		}
	})
}
