package verify

import (
	"github.com/blastradius/blastradius/internal/journey"
)

// move is an action in the form that is saved: by role and name, with no secret and no host.
type move struct {
	Verb   journey.Verb `json:"action"`
	Target locator      `json:"target,omitzero"`
	To     locator      `json:"to,omitzero"`
	Value  string       `json:"value,omitempty"`
	// page is the path that it was made on, about the text of the dialog that it answered, and secret whether it typed a password.
	page, about string
	secret      bool
	// sends is the submit button that it pressed, in whatever way.
	sends locator
}

func (s *step) moveOf(action journey.Action) move {
	return move{
		Verb: action.Verb, Target: locate(s.page.Root, action.Target, s.Clean), To: locate(s.page.Root, action.To, s.Clean),
		Value: s.Clean(action.Value), page: journey.PagePath(s.page.URL), secret: action.Target != nil && action.Target.Input == "password",
		sends: locate(s.page.Root, s.submitter(action), s.Clean),
	}
}

func (m move) String() string {
	text := string(m.Verb) + m.Target.String()
	if m.To.Role != "" {
		text += " onto" + m.To.String()
	}
	switch {
	case m.secret && m.Verb == journey.Fill:
		text += " with " + journey.Hidden
	case m.Verb == journey.Fill:
		text += ` with "` + m.Value + `"`
	case m.Value != "":
		text += ` "` + m.Value + `"`
	}
	if m.about != "" {
		text += ` (the dialog said "` + m.about + `")`
	}
	return text
}
