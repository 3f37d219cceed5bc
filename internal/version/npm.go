package version

import (
	"slices"
	"strings"
)

// readNPM follows https://github.com/npm/node-semver#ranges.
func readNPM(text string) (branch, bool) {
	b, ok := readComparators(text, "=", "<", "<=", ">", ">=", "^", "^=", "~", "~=", "~>")
	if !ok {
		return nil, false
	}
	for i, c := range b {
		if strings.ContainsAny(c.operator, "~^") {
			b[i].operator = c.operator[:1]
		}
	}
	return b.withHyphens().semantic("=")
}

// isStar reports whether npm reads the branch as `*`.
func (b branch) isStar() bool {
	return !slices.ContainsFunc(b, func(c comparator) bool {
		fromZero := c.operator == ">=" && strings.Trim(c.operand, "0.") == ""
		return c.forMasterminds() != anything && !fromZero
	})
}

// withoutAlias gives the range in `npm:name@range`.
func withoutAlias(spec string) string {
	target, aliased := strings.CutPrefix(spec, "npm:")
	if !aliased {
		return spec
	}
	if _, ok := readNPM(target); ok {
		return target // Yarn writes a plain range this way too.
	}
	_, spec, _ = strings.Cut(strings.TrimPrefix(target, "@"), "@")
	return spec
}

// distTag reports whether a spec that is no range has the form of `latest` or `next`.
func distTag(spec string) bool {
	spec = withoutAlias(spec)
	return len(split(spec).numbers) == 0 && strings.Trim(strings.ToLower(spec), "abcdefghijklmnopqrstuvwxyz-_."+digits) == ""
}
