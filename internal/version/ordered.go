package version

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// withOrder completes a scheme whose ranges come down to plain comparisons in its own order.
// With isPrerelease, a range admits a prerelease only if it names one. Nil admits all.
func withOrder(s *Scheme, isPrerelease func(Version) bool) *Scheme {
	s.compile = func(b branch) (func(Version) bool, bool) { return s.compileComparisons(b, isPrerelease) }
	s.exact = func(c comparator) (string, bool) { return c.operand, c.operator == "=" }
	s.nearPrerelease = func(_, bound string) []string { return []string{bound} }
	s.search = func(text string) Spec {
		if strings.ContainsAny(text, "[(") {
			return s.ParseSpec(text)
		}
		asked := Scheme{parse: s.parse, read: readAsked, branches: splitAtBars, nearPrerelease: s.nearPrerelease}
		asked.compile = func(b branch) (func(Version) bool, bool) { return asked.compileComparisons(b, nil) }
		return asked.ParseSpec(text)
	}
	return s
}

func (s *Scheme) compileComparisons(b branch, isPrerelease func(Version) bool) (func(Version) bool, bool) {
	bounds := make([]Version, len(b))
	for i, c := range b {
		bound, ok := s.Parse(c.operand)
		if !ok {
			return nil, false
		}
		bounds[i] = bound
	}
	takesPrereleases := isPrerelease == nil || slices.ContainsFunc(bounds, isPrerelease)
	return func(v Version) bool {
		for i, c := range b {
			if !c.holds(v.Compare(bounds[i])) {
				return false
			}
		}
		return takesPrereleases || !isPrerelease(v)
	}, true
}

// holds says whether a version that compares so with the operand meets the comparator.
func (c comparator) holds(order int) bool {
	switch c.operator {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "!=":
		return order != 0
	default:
		return order == 0
	}
}

// expand reads comparators that stand apart by spaces or commas, and rewrites each as plain comparisons.
func expand(text string, operators []string, rewrite func(comparator) branch) (branch, bool) {
	written, ok := readList(text, operators...)
	var b branch
	for _, c := range written {
		if wildcard(c.operand) {
			continue
		}
		if len(split(c.operand).numbers) == 0 {
			return nil, false
		}
		b = append(b, rewrite(c)...)
	}
	return b, ok
}

// plain spells equality as "=".
func (c comparator) plain() branch {
	if c.operator == "" || c.operator == "==" {
		c.operator = "="
	}
	return branch{c}
}

// holding is the versions from one on that keep its first n numbers.
func holding(from string, n int) branch {
	r := split(from)
	return branch{{">=", from}, {"<", r.next(min(max(n, 1), max(len(r.numbers), 1))).String()}}
}

// pessimistic is `~>`, which lets the last number that is written grow.
func pessimistic(from string) branch { return holding(from, len(split(from).numbers)-1) }

// caret keeps the first number that is not zero.
func caret(from string) branch {
	numbers := split(from).numbers
	if i := slices.IndexFunc(numbers, func(n uint64) bool { return n > 0 }); i >= 0 {
		return holding(from, i+1)
	}
	return holding(from, len(numbers))
}

// cutWildcard gives 1.2 for 1.2.*, 1.2.x and Gradle's 1.2.+.
func cutWildcard(text string) (prefix string, found bool) {
	r := split(text)
	rest := strings.TrimPrefix(r.rest, ".")
	return strings.TrimSuffix(text, r.rest), len(r.numbers) > 0 && (rest == "+" || rest != "" && wildcard(rest))
}

// startingWith is all the versions that start with these numbers.
func startingWith(prefix string) branch { return holding(prefix, len(split(prefix).numbers)) }

// readAsked reads a range that a person gives, in which 2 and 2.14 stand for all that start so.
func readAsked(text string) (branch, bool) {
	return expand(text, []string{"=", "==", "!=", "<", "<=", ">", ">=", "^", "~", "~>"}, func(c comparator) branch {
		prefix, isWild := cutWildcard(c.operand)
		switch {
		case isWild || c.operator == "" && split(c.operand).short():
			return startingWith(prefix)
		case c.operator == "^":
			return caret(c.operand)
		case c.operator == "~":
			return holding(c.operand, 2)
		case c.operator == "~>":
			return pessimistic(c.operand)
		default:
			return c.plain()
		}
	})
}

// readBrackets reads an interval as Maven and NuGet write it: [1.0,2.0), (,1.5] or [1.2]. Gradle may also turn a bracket outwards.
func readBrackets(text string) (branch, bool) {
	if len(text) < len("[1]") || !strings.ContainsAny(text[:1], "[(]") || !strings.ContainsAny(text[len(text)-1:], "])[") {
		return nil, false
	}
	from, to, isInterval := strings.Cut(strings.ReplaceAll(text[1:len(text)-1], " ", ""), ",")
	if !isInterval {
		return branch{{"=", from}}, text[0] == '[' && text[len(text)-1] == ']'
	}
	var b branch
	if from != "" {
		b = append(b, comparator{map[bool]string{true: ">=", false: ">"}[text[0] == '['], from})
	}
	if to != "" {
		b = append(b, comparator{map[bool]string{true: "<=", false: "<"}[text[len(text)-1] == ']'], to})
	}
	return b, !strings.Contains(to, ",")
}

// compareNumerals orders two runs of digits of any length.
func compareNumerals(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

func isNumeral(text string) bool { return text != "" && strings.Trim(text, digits) == "" }

// runs splits a text into its runs of digits and of letters, and drops what is neither.
func runs(text string) []string {
	var parts []string
	for text != "" {
		rest := strings.TrimLeft(text, digits)
		if rest == text {
			rest = strings.TrimLeftFunc(text, unicode.IsLetter)
		}
		if rest == text {
			text = text[1:]
			continue
		}
		parts, text = append(parts, text[:len(text)-len(rest)]), rest
	}
	return parts
}
