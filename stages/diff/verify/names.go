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
	if n.HasRole("button", "link") {
		labels = append(labels, n.Text())
	}
	return name != "" && slices.ContainsFunc(labels, func(label string) bool { return foldName(label) == foldName(name) })
}

// resembles lets "email" be "Email address", "terms" be "I accept the terms", and a row be named by what it holds.
// A button is never matched by part of its name: "Delete" is not "Delete account".
func resembles(n *journey.Node, name string) bool {
	switch label := strings.TrimPrefix(foldName(n.Name), "your "); {
	case n.HasRole(strings.Fields(fieldRoles + " listbox")...):
		return strings.HasPrefix(label+" ", foldName(name)+" ")
	case n.HasRole(strings.Fields(itemRoles)...):
		return says(n.Text(), name)
	case n.HasRole("dialog", "alertdialog", "form", "region", "group", "iframe", "table", "list", "navigation") || n.Input == "file":
		headings := n.Find(func(n *journey.Node) bool { return n.Role == "heading" })
		return says(label, foldName(name)) || len(headings) > 0 && says(headings[0].Name, name)
	default:
		return n.HasRole(strings.Fields(choiceRoles)...) && says(label, foldName(name))
	}
}
