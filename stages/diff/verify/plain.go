package verify

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
)

const (
	// glance is how long to wait for a page before paying for a model instead.
	glance = time.Second
	// holdTime is how long something must stay away to count as absent.
	holdTime = 300 * time.Millisecond
)

func (s *step) plainly(ctx context.Context, clauses []clause) error {
	for _, c := range clauses {
		err := s.clause(ctx, c)
		// A dialog that the step has no word for is accepted, as the click that opened it intended.
		for tries := 0; mayChange(err) && s.page.Dialog && tries < s.Retries && !s.speaksOfDialog(c); tries++ {
			if err = s.perform(ctx, journey.Action{Verb: journey.Accept}); err == nil {
				err = s.clause(ctx, c)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var mentionsDialog = whole(`.*\b(?:dialog|alert|prompt|confirmation)\b.*`)

func (s *step) speaksOfDialog(c clause) bool {
	return c.check != nil && mentionsDialog().MatchString(newSentence(s.text).text)
}

func (s *step) clause(ctx context.Context, c clause) error {
	start := time.Now()
	err := s.await(ctx, s.Browser.Patience, func() error {
		err := s.attempt(ctx, c)
		// What a replay or a model can take is not waited for in full.
		if missed, ok := errors.AsType[miss](err); ok && !s.page.Dialog && (s.entry.known() || s.HasModel && time.Since(start) > glance) {
			missed.several = true
			return missed
		}
		return err
	})
	if _, isURL := c.check.(urlCheck); err == nil && c.check != nil && !c.check.denies() && !isURL {
		s.errorPage = 0
	}
	return err
}

func (s *step) attempt(ctx context.Context, c clause) error {
	if c.check == nil {
		action, err := c.bind(s.page)
		if err != nil {
			return err
		}
		return s.perform(ctx, action)
	}
	holds := func() error { return c.check.on(view{s.page, s.Site, s.unsent}) }
	if err := holds(); err != nil || !c.check.denies() {
		return err
	} else if s.page.Dialog && !s.speaksOfDialog(c) {
		return journey.Unready("a dialog hides the page")
	}
	if err := errors.Join(sleep(ctx, holdTime), s.look(ctx)); err != nil {
		return err
	}
	return holds()
}

// bind finds the elements of an action on a page.
func (c clause) bind(page *journey.Snapshot) (action journey.Action, err error) {
	action = journey.Action{Verb: c.verb, Value: c.value.text}
	switch {
	case c.submits:
		action.Verb = journey.Click
		action.Target, err = submitButton(page, c.target)
	case (c.verb == journey.Accept || c.verb == journey.Dismiss) && !page.Dialog:
		action.Target, err = dialogButton(page.Root, c.verb)
		action.Verb = journey.Click
	case c.verb == journey.Upload && c.target == nil:
		action.Target, err = only(page.Root.Find(func(n *journey.Node) bool { return n.Input == "file" }), "file fields")
	case c.verb == journey.SwitchTab:
		action.Value = tabOf(strings.ToLower(c.value.text))
	case c.verb == journey.Scroll && c.target == nil:
		action.Value = strings.ToLower(c.value.text)
	case c.target != nil:
		action.Target, err = c.target.one(page.Root, rolesFor(c.verb))
	}
	if err == nil && c.to != nil {
		action.To, err = c.to.one(page.Root, rolesFor(c.verb))
	}
	return action, err
}

func tabOf(word string) string {
	switch word {
	case "original", "main":
		return "1"
	case "previous", "other":
		return "previous"
	case "first", "second", "third":
		return strconv.Itoa(numberOf(word))
	default:
		return "last"
	}
}

func only(found []*journey.Node, what string) (*journey.Node, error) {
	if len(found) != 1 {
		return nil, miss{reason: "the page has " + strconv.Itoa(len(found)) + " " + what + ", not one", several: len(found) > 1}
	}
	return found[0], nil
}

// submitButton knows a form by its label, id, action or button. The only form of a page also goes by the page's heading and path.
func submitButton(page *journey.Snapshot, form target) (*journey.Node, error) {
	buttons := page.Root.Find(func(n *journey.Node) bool { return n.Submits != "" })
	pageNames := ""
	if len(buttons) == 1 {
		pageNames = journey.PagePath(page.URL)
		for _, heading := range page.Root.Find(func(n *journey.Node) bool { return n.Role == "heading" }) {
			pageNames += " " + heading.Name
		}
	}
	buttons = slices.DeleteFunc(buttons, func(button *journey.Node) bool {
		return !slices.ContainsFunc(form.withKind(), func(r reading) bool {
			return r.scope == nil && r.position == 0 && (r.name.text == "" || says(foldName(button.Name+" "+button.Submits+" "+pageNames), foldName(r.name.text)))
		})
	})
	return only(buttons, "submit buttons for that form")
}

// dialogButton answers a dialog that the page draws itself, by the usual words.
func dialogButton(root *journey.Node, verb journey.Verb) (*journey.Node, error) {
	words := []string{"ok", "yes", "confirm", "accept"}
	if verb == journey.Dismiss {
		words = []string{"cancel", "no", "close", "dismiss"}
	}
	return only(root.Find(func(n *journey.Node) bool {
		return n.Role == "button" && n.Closest("dialog", "alertdialog") != nil && slices.Contains(words, foldName(n.Name))
	}), "dialog buttons that say "+strings.Join(words, ", "))
}
