package version

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/text"
)

// operandPattern finds an operator, the start of a version, and the version's numbers and suffix.
var operandPattern = text.LazyRegexp(`([<>=!~^]*)\s*([vV]?)(\d[\w.*+-]*)`)

// operand is a version as a spec writes it. The offsets leave out a leading "v".
type operand struct {
	operator, text    string
	operatorAt, start int
}

func (o operand) end() int { return o.start + len(o.text) }

func operandsOf(spec string) []operand {
	var operands []operand
	for _, at := range operandPattern().FindAllStringSubmatchIndex(spec, -1) {
		o := operand{operator: spec[at[2]:at[3]], text: spec[at[6]:at[7]], operatorAt: at[2], start: at[6]}
		before, after := strings.TrimSpace(spec[:at[2]]), strings.TrimSpace(spec[at[7]:])
		// The far end of an interval, such as [1.0,2.0) or 1.0 - 2.0, is an upper bound without an operator.
		endsInterval := strings.HasSuffix(before, ",") && (strings.HasPrefix(after, ")") || strings.HasPrefix(after, "]"))
		if o.operator == "" && (endsInterval || strings.HasSuffix(before, " -")) {
			o.operator = "<="
			if strings.HasPrefix(after, ")") {
				o.operator = "<"
			}
		}
		operands = append(operands, o)
	}
	return operands
}

// Raise rewrites a spec so that it starts at a version, and keeps its operators. An upper bound moves only if it is in the way.
// With isLocked, a spec such as "~> 1.2" keeps its length, since that is its meaning, and the lockfile names the version.
func (s *Scheme) Raise(spec, to string, isLocked bool) (string, bool) {
	target, ok := s.Parse(to)
	if !ok {
		return "", false
	}
	bare := strings.TrimPrefix(to, "v")
	raised := spec
	if lower, found := s.lowerBound(spec, target); found {
		raised = spec[:lower.start] + lower.raisedTo(bare, isLocked) + spec[lower.end():]
		if lower.operator == ">" {
			raised = raised[:lower.operatorAt] + ">=" + raised[lower.operatorAt+1:]
		}
	}
	if s.Admits(raised, to) == No {
		raised = withUpperBoundAbove(raised, bare)
	}
	return raised, raised != spec && (raised == to || s.Admits(raised, to) == Yes)
}

// lowerBound picks, among alternatives, the highest start that is not above the target.
func (s *Scheme) lowerBound(spec string, target Version) (best operand, found bool) {
	var highest Version
	for _, o := range operandsOf(spec) {
		if strings.HasPrefix(o.operator, "<") || o.operator == "!=" {
			continue
		}
		start, ok := s.Parse(o.text)
		if !ok {
			start, ok = s.Parse(split(o.text).filled(0).String())
		}
		if ok && start.Compare(target) <= 0 && start.Compare(highest) >= 0 {
			best, highest, found = o, start, true
		}
	}
	return best, found
}

func (o operand) raisedTo(to string, isLocked bool) string {
	old, target := split(o.text), split(to)
	shortened := release{numbers: target.numbers[:min(len(old.numbers), len(target.numbers))]}.String()
	isWildcard := old.rest == ".+" || old.rest != "" && wildcard(strings.TrimPrefix(old.rest, "."))
	switch {
	case isWildcard:
		return shortened + old.rest
	case isLocked && strings.HasPrefix(o.operator, "~") && old.short():
		return shortened
	default:
		return to
	}
}

// withUpperBoundAbove moves the last upper bound: "<2" to the next major, and "<1.5" to the next minor.
func withUpperBoundAbove(spec, to string) string {
	for _, o := range slices.Backward(operandsOf(spec)) {
		switch o.operator {
		case "<=":
			return spec[:o.start] + to + spec[o.end():]
		case "<":
			numbers := split(o.text).numbers
			significant := min(len(numbers), fullLength)
			for significant > 1 && numbers[significant-1] == 0 {
				significant--
			}
			bound := split(to).next(significant)
			bound.numbers = bound.numbers[:min(len(numbers), fullLength)]
			return spec[:o.start] + bound.String() + spec[o.end():]
		}
	}
	return spec
}

// IsNewMajor reports whether a move may break its users, by the numbers. With minorOfZero, so may one from 0.3 to 0.4.
// Versions that start with a year promise nothing, and have no majors.
func IsNewMajor(from, to string, minorOfZero bool) bool {
	const firstYear = 1990
	a, b := split(from).filled(0).numbers, split(to).filled(0).numbers
	if a[0] >= firstYear {
		return false
	}
	return a[0] != b[0] || minorOfZero && a[0] == 0 && a[1] != b[1]
}

// IsFinal reports whether a version is numbers alone, with or without a "v".
func IsFinal(text string) bool {
	r := split(text)
	return len(r.numbers) > 0 && r.rest == ""
}

// MostExact picks the tag that says the most, such as v4.2.2 among v4 and v4.2; empty when none is a version.
func MostExact(tags []string) string {
	tags = slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !IsFinal(tag) })
	if len(tags) == 0 {
		return ""
	}
	return slices.MaxFunc(tags, func(a, b string) int {
		x, y := split(a).numbers, split(b).numbers
		return cmp.Or(len(x)-len(y), slices.Compare(x, y), strings.Compare(a, b))
	})
}
