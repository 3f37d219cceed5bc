package version

import (
	"cmp"

	"github.com/blastradius/blastradius/internal/dep"
)

// Held is what a reference holds on to: the version in use, or the spec that leaves it open.
type Held struct {
	Text string
	Open bool
}

// HeldBy takes a commit for the version in the comment beside it. That serves to compare repositories, never to clear an advisory.
func HeldBy(ref dep.Reference) Held {
	inUse := cmp.Or(InUse(ref), ref.Hint)
	return Held{Text: cmp.Or(inUse, ref.Spec), Open: inUse == ""}
}

// Floor is the first version that can be meant; the text itself where that is not known.
func (h Held) Floor(t dep.Type) string {
	if _, comparable := Compare(t, h.Text, h.Text); h.Open && !comparable {
		if first, answer := ParseSpec(t, h.Text).Reaches(Interval{}); answer == Yes {
			return first.String()
		}
	}
	return h.Text
}

// Behind reports whether it is known to stay below a version unless someone edits it.
func (h Held) Behind(t dep.Type, target string) bool {
	if order, ok := Compare(t, h.Floor(t), target); !ok || order >= 0 {
		return false
	}
	goal, _ := Parse(t, target)
	return !h.Open || ParseSpec(t, h.Text).Admits(goal) != Yes
}
