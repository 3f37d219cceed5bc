package version

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// readComparators reads comparators that stand apart by spaces. An operator may stand apart from its version.
func readComparators(text string, operators ...string) (branch, bool) {
	var b branch
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		after := strings.TrimLeft(text, "<>=!~^")
		operator := text[:len(text)-len(after)]
		after = strings.TrimSpace(after)
		end := strings.IndexAny(after+" ", " \t\n")
		if end == 0 || operator != "" && !slices.Contains(operators, operator) {
			return nil, false
		}
		b, text = append(b, comparator{operator, after[:end]}), after[end:]
	}
	return b, true
}

// readList reads comparators that stand apart by commas.
func readList(text string, operators ...string) (branch, bool) {
	return readComparators(strings.ReplaceAll(text, ",", " "), operators...)
}

// withHyphens turns `a - b` into `>=a <=b`.
func (b branch) withHyphens() branch {
	if len(b) == 3 && b[1] == (comparator{operand: "-"}) && b[0].operator+b[2].operator == "" {
		return branch{{">=", b[0].operand}, {"<=", b[2].operand}}
	}
	return b
}

// semantic checks that every operand is a SemVer version or the start of one, drops
// wildcards from their ends, and fills in a missing operator: "=" before a wildcard, else the usual one.
func (b branch) semantic(usual string) (branch, bool) {
	for i, c := range b {
		r := split(c.operand)
		switch {
		case r.full():
			if _, err := semver.StrictNewVersion(r.String()); err != nil {
				return nil, false
			}
		case len(r.numbers) == 0 && wildcard(r.rest):
			c.operand = ""
		case len(r.numbers) > 0 && (r.rest == "" || r.rest[0] == '.' && wildcard(r.rest[1:])):
			c.operand = strings.TrimSuffix(c.operand, r.rest)
		default:
			return nil, false
		}
		if c.operand != b[i].operand {
			c.operator = cmp.Or(c.operator, "=")
		}
		c.operator = cmp.Or(c.operator, usual)
		b[i] = c
	}
	return b, true
}

// wildcard reports whether the text is `*`, `x`, `x.x` or the like.
func wildcard(text string) bool {
	for part := range strings.SplitSeq(text, ".") {
		if part != "*" && part != "x" && part != "X" {
			return false
		}
	}
	return true
}

// compileStrict admits a prerelease only where the branch names one of the same release, as npm and Cargo do.
func compileStrict(b branch) (func(Version) bool, bool) {
	return compileSemantic(b, func(c comparator, v Version) bool {
		r := split(c.operand)
		return strings.HasPrefix(r.rest, "-") && slices.Equal(r.numbers, split(v.text).numbers)
	})
}

// compileSemantic leaves prereleases to invites, because Masterminds lets in too many.
func compileSemantic(b branch, invites func(comparator, Version) bool) (func(Version) bool, bool) {
	parts := []string{anything}
	for _, c := range b {
		parts = append(parts, c.forMasterminds())
	}
	constraints, err := semver.NewConstraint(strings.Join(parts, " "))
	if err != nil {
		return nil, false
	}
	constraints.IncludePrerelease = true
	return func(v Version) bool {
		parsed := v.at.(semantic).Version
		invited := parsed.Prerelease() == "" || slices.ContainsFunc(b, func(c comparator) bool { return invites(c, v) })
		return invited && constraints.Check(parsed)
	}, true
}

const (
	anything = ">=0.0.0-0"
	nothing  = "<0.0.0-0"
)

// forMasterminds spells out the comparators that the library reads differently from npm.
func (c comparator) forMasterminds() string {
	r := split(c.operand)
	switch {
	case c.operand == "" && (c.operator == "<" || c.operator == ">" || c.operator == "!="):
		return nothing
	case c.operand == "":
		return anything
	case c.operator == "<" && !r.full():
		return "<" + r.filled(0).String() + "-0"
	case c.operator == ">" && !r.full():
		return ">=" + r.next(len(r.numbers)).String()
	case c.operator == "~" && r.full():
		return ">=" + r.String() + " <" + r.next(2).String() + "-0"
	default:
		return c.operator + r.String()
	}
}
