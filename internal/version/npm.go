package version

import (
	"slices"
	"strings"
)

// NPM is SemVer with npm's ranges.
func NPM() *Scheme {
	return &Scheme{
		parse: parseSemantic, read: readNPM, compile: compileStrict, isLabel: distTag, classify: classifyGitAddress,
		branches: func(text string) []string { return splitAtBars(withoutAlias(text)) },
		simplify: swallowedByStar,
		exact: func(c comparator) (string, bool) {
			return strings.TrimPrefix(c.operand, "v"), c.operator == "=" && split(c.operand).full()
		},
	}
}

// swallowedByStar drops the branches beside `*`, with their prereleases, as npm does.
func swallowedByStar(branches []branch) []branch {
	if slices.ContainsFunc(branches, branch.isStar) {
		return []branch{nil}
	}
	return branches
}

func classifyGitAddress(pin Pin) (Pinning, string, bool) {
	if !pin.FromGit {
		return 0, "", false
	}
	_, fragment, _ := strings.Cut(pin.Spec, "#")
	pinning, named := classifyFragment(fragment)
	return pinning, named, true
}

// classifyFragment reads what follows "#" in an npm git address: a ref, npm's `semver:`, or Yarn's `commit=` and `tag=`.
func classifyFragment(fragment string) (Pinning, string) {
	for part := range strings.SplitSeq(fragment, "&") {
		key, value := "", part
		if i := strings.IndexAny(part, ":="); i >= 0 {
			key, value = part[:i], part[i+1:]
		}
		switch key {
		case "semver":
			return NPM().classifyRange(value)
		case "", "commit", "tag":
			return refPinning(value), value
		}
	}
	return Unpinned, ""
}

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
