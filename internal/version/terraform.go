package version

import "cmp"

// TerraformModules differs from TerraformProviders as Terraform's two libraries do: for a module, `~> 5` has no upper bound.
func TerraformModules() *Scheme {
	read := func(text string) (branch, bool) { return readTerraform(text, 0) }
	s := &Scheme{parse: parseSemantic, read: read, compile: compileTerraform}
	s.takes = func(pin Pin, release string) Answer {
		if pin.FromGit {
			return GitRefs().Admits(pin.Spec, release)
		}
		return s.Admits(pin.Spec, release)
	}
	return s
}

// TerraformProviders is SemVer with Terraform's constraints.
func TerraformProviders() *Scheme {
	read := func(text string) (branch, bool) { return readTerraform(text, 1) }
	return &Scheme{parse: parseSemantic, read: read, compile: compileTerraform}
}

// readTerraform follows https://developer.hashicorp.com/terraform/language/expressions/version-constraints:
// missing components are zeros, and `~>` lets the last one written grow, but holds at least so many.
func readTerraform(text string, leastHeld int) (branch, bool) {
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
		if c.operator != "~>" {
			b = append(b, comparator{cmp.Or(c.operator, "="), full})
			continue
		}
		b = append(b, comparator{">=", full})
		if held := max(len(r.numbers)-1, leastHeld); held > 0 {
			b = append(b, comparator{"<", r.next(held).String()})
		}
	}
	return b.semantic("=")
}

// compileTerraform admits a prerelease only by an exact match.
func compileTerraform(b branch) (func(Version) bool, bool) {
	return compileSemantic(b, func(c comparator, _ Version) bool { return c.operator == "=" })
}
