package verify

import (
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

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
