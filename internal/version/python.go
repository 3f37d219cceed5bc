package version

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	pep440 "deps.dev/util/semver"
)

// Python is PEP 440, with Poetry's operators too.
func Python() *Scheme {
	s := &Scheme{parse: parsePython, read: readPython, compile: compilePython}
	// Poetry reads one bar as it does two.
	s.branches = func(text string) []string { return strings.Split(strings.ReplaceAll(text, "||", "|"), "|") }
	s.exact = func(c comparator) (string, bool) {
		return c.operand, c.operator == "=" && !strings.HasSuffix(c.operand, ".*")
	}
	s.nearPrerelease = func(epoch, bound string) []string { return []string{epoch + bound, epoch + nextSerial(bound)} }
	s.search = s.ParseSpec
	return s
}

// ordered is a version of one of the systems that deps.dev's library orders.
type ordered struct{ *pep440.Version }

func (v ordered) compareTo(other point) int { return v.Compare(other.(ordered).Version) }

// parsePython gives a local label no weight.
func parsePython(text string) (point, bool) {
	public, _, _ := strings.Cut(text, "+")
	parsed, err := pep440.PyPI.Parse(public)
	return ordered{parsed}, err == nil && !parsed.IsWildcard()
}

// readPython follows https://peps.python.org/pep-0440/#version-specifiers, with Poetry's `^`, `~` and bare versions.
func readPython(text string) (branch, bool) {
	written, ok := readList(strings.Trim(text, "()"), "=", "==", "===", "!=", "<", "<=", ">", ">=", "~=", "^", "~")
	var b branch
	for _, c := range written {
		if c.operand == "*" {
			continue
		}
		if _, valid := parsePython(strings.TrimSuffix(c.operand, ".*")); !valid {
			return nil, false
		}
		b = append(b, expandPython(c)...)
	}
	return b, ok
}

// expandPython leaves only "=", "!=" and the inequalities, and a wildcard only after the first two.
func expandPython(c comparator) branch {
	switch c.operator {
	case "", "=", "==", "===":
		return branch{{"=", c.operand}}
	case "!=":
		return branch{c}
	}
	c.operand = strings.TrimSuffix(c.operand, ".*")
	epoch, text := cutEpoch(c.operand)
	r := split(text)
	fixed := len(r.numbers)
	switch c.operator {
	case "~=":
		fixed--
	case "~":
		fixed = min(fixed, 2)
	case "^":
		if i := slices.IndexFunc(r.numbers, func(n uint64) bool { return n > 0 }); i >= 0 {
			fixed = i + 1
		}
	default:
		return branch{c}
	}
	return branch{{">=", c.operand}, {"<", epoch + r.next(max(fixed, 1)).String()}}
}

// compilePython admits prereleases only to a branch that names one, as installers do.
func compilePython(b branch) (func(Version) bool, bool) {
	bounds := make([]Version, len(b))
	invited := false
	for i, c := range b {
		text := strings.TrimSuffix(c.operand, ".*")
		at, _ := parsePython(text)
		bounds[i] = Version{text, at}
		invited = invited || c.operator != "!=" && pythonPrerelease(bounds[i])
	}
	return func(v Version) bool {
		for i, c := range b {
			if !c.holdsInPython(bounds[i], v) {
				return false
			}
		}
		return invited || !pythonPrerelease(v)
	}, true
}

func (c comparator) holdsInPython(bound, v Version) bool {
	order := v.Compare(bound)
	switch c.operator {
	case "<":
		return order < 0 && (pythonPrerelease(bound) || !pythonPrerelease(v) || !sameRelease(bound, v, 0))
	case "<=":
		return order <= 0
	case ">":
		return order > 0 && (pythonPost(bound) || !pythonPost(v) || !sameRelease(bound, v, 0))
	case ">=":
		return order >= 0
	}
	equal := order == 0
	if strings.HasSuffix(c.operand, ".*") {
		equal = sameRelease(bound, v, strings.Count(c.operand, "."))
	}
	return equal == (c.operator == "=")
}

// sameRelease compares the epoch and the first n numbers, or all when n is 0. Missing numbers are zeros.
func sameRelease(a, b Version, n int) bool {
	significant := func(v Version) string {
		epoch, text := cutEpoch(v.text)
		numbers := split(text).numbers
		numbers = numbers[:min(cmp.Or(n, len(numbers)), len(numbers))]
		for len(numbers) > 0 && numbers[len(numbers)-1] == 0 {
			numbers = numbers[:len(numbers)-1]
		}
		return strings.TrimPrefix(epoch, "0!") + release{numbers: numbers}.String()
	}
	return significant(a) == significant(b)
}

func pythonPrerelease(v Version) bool {
	canonical := v.at.(ordered).Canon(false)
	return strings.ContainsAny(canonical, "abcd") // a, b, rc or dev
}

func pythonPost(v Version) bool { return strings.Contains(v.at.(ordered).Canon(false), "post") }

// cutEpoch gives the epoch with its "!", or an empty one.
func cutEpoch(text string) (epoch, rest string) {
	end := strings.IndexByte(text, '!') + 1
	return text[:end], text[end:]
}

// nextSerial turns 1.0rc1 into 1.0rc2.
func nextSerial(text string) string {
	stem := strings.TrimRight(text, digits)
	serial, _ := strconv.Atoi(text[len(stem):]) // A missing serial is 0.
	return stem + strconv.Itoa(serial+1)
}
