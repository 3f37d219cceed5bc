package version

import "cmp"

// Wanted is what a pin asks for: the version in use, or the spec that leaves it open.
type Wanted struct {
	Text string
	Open bool
}

// Wanted takes a commit for the version in the comment beside it. That serves to compare repositories, never to clear an advisory.
func (s *Scheme) Wanted(pin Pin) Wanted {
	inUse := cmp.Or(s.InUse(pin), pin.Hint)
	return Wanted{Text: cmp.Or(inUse, pin.Spec), Open: inUse == ""}
}

// Floor is the first version that can be meant; the text itself where that is not known.
func (w Wanted) Floor(s *Scheme) string {
	if _, comparable := s.Compare(w.Text, w.Text); w.Open && !comparable {
		if first, answer := s.ParseSpec(w.Text).Reaches(Interval{}); answer == Yes {
			return first.String()
		}
	}
	return w.Text
}

// Behind reports whether it is known to stay below a version unless someone edits it.
func (w Wanted) Behind(s *Scheme, target string) bool {
	if order, ok := s.Compare(w.Floor(s), target); !ok || order >= 0 {
		return false
	}
	goal, _ := s.Parse(target)
	return !w.Open || s.ParseSpec(w.Text).Admits(goal) != Yes
}
