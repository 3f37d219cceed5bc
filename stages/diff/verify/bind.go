package verify

import (
	"errors"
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
	case c.page != "":
		action.Target, err = linkToPage(page.Root, c.page)
	case (c.verb == journey.Accept || c.verb == journey.Dismiss) && !page.Dialog:
		action.Target, err = dialogButton(page.Root, c.verb, c.confirms)
		action.Verb = journey.Click
	case c.verb == journey.Upload && c.target == nil:
		action.Target, err = only(page.Root.Find(func(n *journey.Node) bool { return n.Input == "file" }), "file fields")
	case c.verb == journey.SwitchTab:
		action.Value = tabOf(strings.ToLower(c.value.text))
	case c.verb == journey.Scroll && c.target == nil:
		action.Value = strings.ToLower(c.value.text)
	case c.verb == journey.Select && c.openItem(page.Root) != nil:
		return journey.Action{Verb: journey.Click, Target: c.openItem(page.Root)}, nil
	case c.target != nil:
		action.Target, err = c.element(page.Root)
	}
	if err == nil && c.to != nil {
		action.To, err = c.to.one(page.Root, rolesFor(c.verb))
	}
	return action, err
}

// element finds the target of an action. An open list of options lies on top of the page, so it is searched first.
func (c clause) element(root *journey.Node) (*journey.Node, error) {
	if c.verb == journey.Click || c.verb == journey.Check {
		if option := c.target.openOption(root); option != nil {
			return option, nil
		}
	}
	n, err := c.target.one(root, rolesFor(c.verb))
	if missed, ok := errors.AsType[miss](err); ok && !missed.several && c.verb == journey.Select {
		if opener := c.target.dropdownOpener(root); opener != nil {
			return opener, nil
		}
	}
	return n, err
}

// openItem is the item that `choose X from the menu` means when a menu is already open; nil for any other step or page.
func (c clause) openItem(root *journey.Node) *journey.Node {
	if !slices.ContainsFunc(c.target, func(r reading) bool { return r.isUnnamed() && r.scope == nil && r.position == 0 }) {
		return nil
	}
	item, err := target{{name: c.value}}.one(root, [][]string{{"menuitem", "option"}})
	if err != nil || item.Unseen || isNativeOption(item) {
		return nil
	}
	return item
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

// dialogButton answers a dialog that the page draws itself. It knows the usual words, and the verb of what is confirmed:
// "Delete repository" confirms a deletion.
func dialogButton(root *journey.Node, verb journey.Verb, confirms string) (*journey.Node, error) {
	inDialog := func(n *journey.Node) bool { return n.Closest("dialog", "alertdialog") != nil && !n.Unseen }
	buttons := root.Find(func(n *journey.Node) bool { return n.Role == "button" && inDialog(n) })
	if verb == journey.Dismiss {
		return dismissButton(buttons)
	}
	// A page of its own may ask for the confirmation. Its other buttons are not answers.
	onPage := len(buttons) == 0 && confirms != ""
	if onPage {
		buttons = root.Find(func(n *journey.Node) bool { return n.Role == "button" })
	}
	return only(slices.DeleteFunc(buttons, func(n *journey.Node) bool {
		name := foldName(n.Name)
		first, _, _ := strings.Cut(strings.ReplaceAll(name, ",", " "), " ")
		if onPage {
			return first != "yes" && name != "confirm" && name != "confirm "+confirms
		}
		return !slices.Contains([]string{"ok", "yes", "confirm", "accept"}, first) && !isVerbOf(first, confirms)
	}), "buttons that confirm a dialog")
}

// isVerbOf reports whether a noun such as "deletion" or "removal" comes from a verb.
func isVerbOf(verb, noun string) bool {
	// "Cancel" closes the dialog that asks about a cancellation.
	return len(verb) > 3 && verb != "cancel" && strings.HasPrefix(noun, strings.TrimSuffix(verb, "e"))
}

// dismissButton takes the first of the usual words that a button has, as they all do the same.
func dismissButton(buttons []*journey.Node) (*journey.Node, error) {
	var found []*journey.Node
	for _, word := range []string{"cancel", "no", "close", "dismiss", "×", "✕", "x"} {
		found = slices.DeleteFunc(slices.Clone(buttons), func(n *journey.Node) bool { return foldName(n.Name) != word })
		if len(found) > 0 {
			break
		}
	}
	return only(found, "dialog buttons that say Cancel, No, Close or Dismiss")
}
