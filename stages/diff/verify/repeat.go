package verify

import (
	"slices"

	"github.com/blastradius/blastradius/internal/journey"
)

// asksToRepeat is how an author asks for a second click.
var asksToRepeat = whole(`.*\b(?:twice|again|times|second time|once more|until|both|each|every|all)\b.*|(?:add|buy|order) (?:[2-9]|two|three|four|five)\b.*|(?:increase|decrease|raise|lower) .* (?:to|by) \d+`)

// commits reports whether doing an action twice could make two records.
func commits(verb journey.Verb, key string) bool {
	return slices.Contains([]journey.Verb{journey.Click, journey.DoubleClick, journey.Drag, journey.Upload}, verb) ||
		verb == journey.Press && slices.ContainsFunc([]string{"enter", "return", "space", "delete"}, func(name string) bool { return says(key, name) })
}

// checkRepeat stops a form that comes back blank from being sent again, by the same button or another way.
func (s *step) checkRepeat(action journey.Action) error {
	if asksToRepeat().MatchString(newSentence(s.text).text) {
		return nil
	}
	next := s.moveOf(action)
	for i, earlier := range s.moves {
		sentSince := slices.ContainsFunc(s.moves[i:], func(m move) bool { return commits(m.Verb, m.Value) })
		if sentSince && earlier.page == next.page && next.repeats(earlier) {
			return refusal("that was already done in this step, and doing it again could make a second record")
		}
	}
	return nil
}

func (m move) repeats(earlier move) bool {
	switch {
	case m.sends.Role != "" && m.sends.mayBe(earlier.sends):
		return true
	case m.Verb != earlier.Verb || m.Value != earlier.Value:
		return false
	case m.Verb == journey.Press:
		return commits(m.Verb, m.Value)
	default:
		return (commits(m.Verb, "") || m.Verb == journey.Fill) && m.Target.mayBe(earlier.Target)
	}
}

// mayBe allows for an element that has gained twins since, or lost them.
func (l locator) mayBe(other locator) bool {
	return l == other || l.Role == other.Role && l.Name == other.Name && (l.Near == "" || other.Near == "")
}

// submitter is the submit button that an action presses, itself or by Enter in a field before it; nil for none.
func (s *step) submitter(action journey.Action) *journey.Node {
	from := action.Target
	if !commits(action.Verb, action.Value) {
		return nil
	} else if from == nil && len(s.moves) > 0 {
		from, _ = s.moves[len(s.moves)-1].Target.find(s.page.Root, s.Clean)
	}
	byEnter, passed := from != nil && from.IsField() && says(action.Value, "enter"), false
	for n := range s.page.Root.All() {
		passed = passed || n == from
		if n.Submits != "" && (n == from || passed && byEnter) {
			return n
		}
	}
	return nil
}
