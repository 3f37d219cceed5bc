package version

import (
	"slices"
	"strings"
)

// maxSpecLength is far above any real spec. A longer one is not read, so its answers are Unknown.
const maxSpecLength = 4096

// comparator is an operator, which may be empty, and the version after it.
type comparator struct{ operator, operand string }

// branch is comparators that must all hold. A spec admits what any of its branches does.
type branch []comparator

func (s *Scheme) readBranches(text string) ([]branch, bool) {
	if len(text) > maxSpecLength {
		return nil, false
	}
	parts := []string{text}
	if s.branches != nil {
		parts = s.branches(text)
	}
	var branches []branch
	for _, part := range parts {
		b, ok := s.read(strings.TrimSpace(part))
		if !ok || strings.Contains(part, "||") {
			return nil, false
		}
		branches = append(branches, b)
	}
	return branches, true
}

func splitAtBars(text string) []string { return strings.Split(text, "||") }

// Spec is a set of versions as a manifest writes it. One that cannot be read answers Unknown.
type Spec struct {
	scheme   *Scheme
	branches []func(Version) bool
	// written are the versions in the text: the only places where the answer can change.
	written []string
}

// ParseSpec reads a range.
func (s *Scheme) ParseSpec(text string) Spec {
	branches, _ := s.readBranches(text)
	if s.simplify != nil {
		branches = s.simplify(branches)
	}
	spec := Spec{scheme: s}
	for _, b := range branches {
		admits, ok := s.compile(b)
		if !ok {
			return Spec{scheme: s}
		}
		spec.branches = append(spec.branches, admits)
		for _, c := range b {
			spec.written = append(spec.written, c.operand)
		}
	}
	return spec
}

// Admits says whether the spec can resolve to v.
func (s Spec) Admits(v Version) Answer {
	switch {
	case len(s.branches) == 0 || v.IsZero():
		return Unknown
	case slices.ContainsFunc(s.branches, func(admits func(Version) bool) bool { return admits(v) }):
		return Yes
	default:
		return No
	}
}

// Reaches says whether the spec admits any version in the interval, and gives the first
// such version. That witness is a possible version, and need not have been published.
func (s Spec) Reaches(interval Interval) (witness Version, answer Answer) {
	if len(s.branches) == 0 {
		return Version{}, Unknown
	}
	answer = No
	// Python's releases may have any number of components. One with more than the interval's bounds is not supposed.
	length := max(fullLength, len(split(interval.from.text).numbers), len(split(interval.to.text).numbers))
	for _, landmark := range append([]string{"0.0.0", interval.from.text}, s.written...) {
		for _, text := range s.scheme.neighbours(landmark, length) {
			v, ok := s.scheme.Parse(text)
			if ok && (answer == No || v.Compare(witness) < 0) && interval.Contains(v) && s.Admits(v) == Yes {
				witness, answer = v, Yes
			}
		}
	}
	return witness, answer
}

// neighbours lists the versions at which a set that starts or ends at the landmark can first be met.
func (s *Scheme) neighbours(landmark string, length int) []string {
	epoch, landmark := cutEpoch(landmark)
	r := split(landmark)
	base := r.filled(0)
	texts := []string{epoch + base.String()}
	for len(base.numbers) < length {
		base.numbers = append(base.numbers, 0)
	}
	for n := range base.numbers {
		texts = append(texts, epoch+base.next(n+1).String())
	}
	suffix, _, _ := strings.Cut(r.rest, "+")
	switch {
	case suffix == "" || wildcard(strings.TrimPrefix(suffix, ".")):
		return texts
	case s.nearPrerelease != nil:
		return append(texts, s.nearPrerelease(epoch, landmark)...)
	default:
		return append(texts, base.String()+suffix, base.String()+"-0", base.String()+suffix+".0")
	}
}
