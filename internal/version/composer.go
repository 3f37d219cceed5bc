package version

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Composer follows https://getcomposer.org/doc/articles/versions.md. A branch such as dev-main has no order.
func Composer() *Scheme {
	s := &Scheme{parse: parseComposer, read: readComposer, isLabel: isComposerBranch}
	s.branches = func(text string) []string { return strings.Split(strings.ReplaceAll(text, "||", "|"), "|") }
	return withOrder(s, func(v Version) bool { return v.at.(composerVersion).isUnstable() })
}

func isComposerBranch(spec string) bool {
	return strings.HasPrefix(spec, "dev-") || strings.Contains(spec, "x-dev")
}

// composerVersion is its numbers, and then a stability and that one's numbers.
// A stability below stable is negative, so the parts compare as PHP's version_compare has them.
type composerVersion []composerPart

type composerPart struct {
	// rank is 0 for a number.
	rank   int
	number string
}

func (v composerVersion) isUnstable() bool {
	return slices.ContainsFunc(v, func(part composerPart) bool { return part.rank < 0 })
}

var composerPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^v?(?:(\d{1,5}(?:\.\d+){0,3})|(\d{4}(?:[.:-]?\d{2}){1,6}(?:[.:-]?\d{1,3})?))` +
		`([._-]?(?:(?:stable|beta|b|rc|alpha|a|patch|pl|p)(?:[.-]?\d+)*)?(?:[.-]?dev)?)(?:\+\S+)?$`)
})

func parseComposer(text string) (point, bool) {
	// Composer orders the branch 1.0.x-dev after every 1.0 release.
	if prefix, isBranch := strings.CutSuffix(text, ".x-dev"); isBranch {
		text = prefix + strings.Repeat(".9999999", max(3-strings.Count(prefix, "."), 0)) + "-dev"
	}
	match := composerPattern().FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return nil, false
	}
	const length = 4
	words := runs(match[1] + match[2])
	for match[1] != "" && len(words) < length {
		words = append(words, "0")
	}
	if !strings.Contains(match[3], "stable") {
		words = append(words, runs(strings.Replace(match[3], "dev", "-dev", 1))...)
	}
	parts := make(composerVersion, len(words))
	for i, word := range words {
		parts[i] = composerPartOf(word)
	}
	return parts, true
}

func composerPartOf(word string) composerPart {
	switch word {
	case "dev":
		return composerPart{rank: -4}
	case "alpha", "a":
		return composerPart{rank: -3}
	case "beta", "b":
		return composerPart{rank: -2}
	case "rc":
		return composerPart{rank: -1}
	case "patch", "pl", "p":
		return composerPart{rank: 1}
	default:
		return composerPart{number: word}
	}
}

func (v composerVersion) compareTo(other point) int {
	w := other.(composerVersion)
	shorter := min(len(v), len(w))
	for i := range shorter {
		if order := cmp.Or(cmp.Compare(v[i].rank, w[i].rank), compareNumerals(v[i].number, w[i].number)); order != 0 {
			return order
		}
	}
	switch {
	case len(v) > shorter:
		return cmp.Or(cmp.Compare(v[shorter].rank, 0), 1)
	case len(w) > shorter:
		return -cmp.Or(cmp.Compare(w[shorter].rank, 0), 1)
	default:
		return 0
	}
}

var stabilityFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@\w+|#\w+$| +as +.*`) })

func readComposer(text string) (branch, bool) {
	if strings.ContainsAny(text, "@# ") {
		text = stabilityFlag().ReplaceAllString(text, "")
	}
	if isComposerBranch(text) {
		return nil, false
	}
	if from, to, isSpan := strings.Cut(text, " - "); isSpan && split(to).short() {
		return branch{{">=", from}, startingWith(to)[1]}, true
	} else if isSpan {
		return branch{{">=", from}, {"<=", to}}, true
	}
	return expand(strings.ReplaceAll(text, "<>", "!="), []string{"=", "==", "!=", "<", "<=", ">", ">=", "^", "~"}, func(c comparator) branch {
		prefix, isWild := cutWildcard(c.operand)
		if isWild {
			c.operand = prefix
		}
		switch {
		case c.operator == "^":
			return caret(c.operand)
		case c.operator == "~":
			return pessimistic(c.operand)
		case isWild && (c.operator == "" || c.operator[0] == '='):
			return startingWith(prefix)
		default:
			return c.plain()
		}
	})
}
