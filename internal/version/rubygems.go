package version

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// RubyGems follows https://guides.rubygems.org/patterns/#pessimistic-version-constraint. A letter starts a prerelease.
func RubyGems() *Scheme {
	isPrerelease := func(v Version) bool { return strings.Trim(v.text, digits+".") != "" }
	return withOrder(&Scheme{parse: parseGem, read: readGem}, isPrerelease)
}

// gemVersion is runs of digits and of letters, without the zeros at the end of the release or of the prerelease.
type gemVersion []string

var gemPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d+(\.[0-9A-Za-z]+)*(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$`)
})

func parseGem(text string) (point, bool) {
	if strings.Trim(text, digits+".") != "" && !gemPattern().MatchString(text) || text == "" || !isNumeral(text[:1]) {
		return nil, false
	}
	parts := runs(strings.ReplaceAll(text, "-", ".pre."))
	firstWord := slices.IndexFunc(parts, func(part string) bool { return !isNumeral(part) })
	if firstWord < 0 {
		firstWord = len(parts)
	}
	return gemVersion(slices.Concat(withoutLastZeros(parts[:firstWord]), withoutLastZeros(parts[firstWord:]))), true
}

func withoutLastZeros(parts []string) []string {
	for len(parts) > 0 && strings.Trim(parts[len(parts)-1], "0") == "" {
		parts = parts[:len(parts)-1]
	}
	return parts
}

func (v gemVersion) part(i int) string {
	if i < len(v) {
		return v[i]
	}
	return "0"
}

func (v gemVersion) compareTo(other point) int {
	w := other.(gemVersion)
	for i := range max(len(v), len(w)) {
		a, b := v.part(i), w.part(i)
		var order int
		switch {
		case isNumeral(a) && isNumeral(b):
			order = compareNumerals(a, b)
		case isNumeral(a):
			order = 1
		case isNumeral(b):
			order = -1
		default:
			order = strings.Compare(a, b)
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

func readGem(text string) (branch, bool) {
	return expand(text, []string{"=", "!=", "<", "<=", ">", ">=", "~>"}, func(c comparator) branch {
		if c.operator == "~>" {
			return pessimistic(c.operand)
		}
		return c.plain()
	})
}
