package version

import "cmp"

// readTerraform follows https://developer.hashicorp.com/terraform/language/expressions/version-constraints:
// missing components are zeros, and `~>` lets the last one written grow.
func readTerraform(text string) (branch, bool) {
	written, ok := readList(text, "=", "!=", "<", "<=", ">", ">=", "~>")
	if !ok {
		return nil, false
	}
	var b branch
	for _, c := range written {
		r := split(c.operand)
		if len(r.numbers) == 0 {
			return nil, false
		}
		full := r.filled(0).String() + r.rest
		if c.operator == "~>" {
			b = append(b, comparator{">=", full}, comparator{"<", r.next(max(len(r.numbers)-1, 1)).String()})
		} else {
			b = append(b, comparator{cmp.Or(c.operator, "="), full})
		}
	}
	return b.semantic("=")
}

// compileTerraform admits a prerelease only by an exact match.
func compileTerraform(b branch) (func(Version) bool, bool) {
	return compileSemantic(b, func(c comparator, _ Version) bool { return c.operator == "=" })
}
