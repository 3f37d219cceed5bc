package version

import "strings"

// Helm is SemVer with Helm's ranges.
func Helm() *Scheme {
	return &Scheme{parse: parseSemantic, read: readHelm, compile: compileHelm, branches: splitAtBars}
}

// readHelm reads the syntax of Masterminds/semver, which Helm itself uses.
func readHelm(text string) (branch, bool) {
	b, ok := readList(text, "=", "!=", "<", "<=", "=<", ">", ">=", "=>", "^", "~", "~>")
	if !ok {
		return nil, false
	}
	for i, c := range b {
		// `>=1.2-0` is the usual way to let prereleases in.
		if r := split(c.operand); len(r.numbers) > 0 && !r.full() && strings.HasPrefix(r.rest, "-") {
			b[i].operand = r.filled(0).String() + r.rest
		}
	}
	return b.withHyphens().semantic("=")
}

// compileHelm admits any prerelease once the branch names one.
func compileHelm(b branch) (func(Version) bool, bool) {
	return compileSemantic(b, func(c comparator, _ Version) bool { return strings.HasPrefix(split(c.operand).rest, "-") })
}
