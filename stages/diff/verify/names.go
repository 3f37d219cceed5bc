package verify

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

func nameOf(n *journey.Node) string {
	if n.Name == "" && n.HasRole("listitem", "alert", "status") {
		return n.Text()
	}
	return n.Name
}

func hasName(n *journey.Node, name string) bool { return name != "" && fold(nameOf(n)) == fold(name) }

func hasLabel(n *journey.Node, name string) bool {
	labels := []string{n.Name, n.Placeholder}
	if n.HasRole("button", "link", "tab") {
		labels = append(labels, n.Text(), withoutCount(n))
	}
	// An option is named by its first line: a version or a description may follow.
	if n.FirstLine != "" {
		labels = append(labels, n.FirstLine)
	}
	return name != "" && slices.ContainsFunc(labels, func(label string) bool { return foldName(label) == foldName(name) })
}

// withoutCount is the text of a control that ends in a counter of its own, as the tab "Issues 2" does; empty for any other.
func withoutCount(n *journey.Node) string {
	if runs := n.Runs(); len(runs) == 2 && looksNumeric().MatchString(runs[1].Name) {
		return runs[0].Name
	}
	return ""
}

func hasCaption(n *journey.Node, name string) bool {
	return name != "" && n.HasRole(strings.Fields(fieldRoles+" listbox menu")...) && foldName(captionOf(n)) == foldName(name)
}

// mentions lets "comment" be the field "Leave a comment".
func mentions(n *journey.Node, name string) bool {
	return n.IsField() && says(foldName(n.Name), foldName(name))
}

// resembles lets "email" be "Email address", "terms" be "I accept the terms", and a row be named by what it holds.
// A button is never matched by part of its name: "Delete" is not "Delete account".
func resembles(n *journey.Node, name string) bool {
	switch label := strings.TrimPrefix(foldName(n.Name), "your "); {
	case n.HasRole(strings.Fields(fieldRoles + " listbox")...):
		return strings.HasPrefix(label+" ", foldName(name)+" ")
	case n.HasRole(strings.Fields(itemRoles)...):
		return shows(n, name)
	case n.HasRole("dialog", "alertdialog", "form", "region", "group", "iframe", "table", "list", "navigation") || n.Input == "file":
		headings := n.Find(func(n *journey.Node) bool { return n.Role == "heading" })
		if runs := n.Runs(); n.DrawnAs != "" && len(runs) > 0 {
			headings = append(headings, runs[0])
		}
		return says(label, foldName(name)) || len(headings) > 0 && says(headings[0].Name, name)
	default:
		return n.HasRole(strings.Fields(choiceRoles)...) && says(label, foldName(name))
	}
}
