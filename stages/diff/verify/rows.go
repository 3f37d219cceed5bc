package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// rowsSaying gives the rows, cards or list items that hold a text, whether or not their markup has a role for them.
// Those in which the text stands alone win over those that mention it.
func rowsSaying(root *journey.Node, text string) []*journey.Node {
	page := textOf(root)
	var exact, loose []*journey.Node
	for _, i := range page.find(text) {
		run := page.runs[i]
		row := rowOf(run)
		switch {
		case row == nil || slices.Contains(exact, row):
		case same(run.Name, text):
			exact = append(exact, row)
		case !slices.Contains(loose, row):
			loose = append(loose, row)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return loose
}

// rowOf is the table row, list item or repeated block that a node is in; nil for none.
func rowOf(n *journey.Node) *journey.Node {
	item := n.Closest(strings.Fields(itemRoles)...)
	if item == nil {
		for n != nil && (n.Role != "" || !isRepeated(n)) {
			n = n.Parent
		}
		return n
	}
	// Some pages draw each row as a small list of its own, whose items are the row's lines.
	if list := item.Parent; item.Role == "listitem" && list.Role == "list" && !isRepeated(item) && len(list.Children) > 1 && list.Parent != nil {
		twin := func(other *journey.Node) bool {
			return other != list && other.Role == "list" && slices.EqualFunc(other.Children, list.Children, areAlike)
		}
		if len(cmp.Or(list.Parent.Parent, list.Parent).Find(twin)) > 0 {
			return list
		}
	}
	return item
}

// isRepeated reports whether a node has a sibling that comes from the same template.
func isRepeated(n *journey.Node) bool {
	if n.Parent == nil || len(n.Children) == 0 {
		return false
	}
	return slices.ContainsFunc(n.Parent.Children, func(other *journey.Node) bool { return other != n && areAlike(n, other) })
}

// areAlike compares the tags and classes of two nodes, and the roles that they start with. One may have more classes, such as "active".
func areAlike(a, b *journey.Node) bool {
	if a.Tag != b.Tag || !hasClasses(a, b) && !hasClasses(b, a) {
		return false
	}
	for a.Role == b.Role && len(a.Children) > 0 && len(b.Children) > 0 {
		a, b = a.Children[0], b.Children[0]
	}
	return a.Role == b.Role && len(a.Children) == len(b.Children)
}

func hasClasses(n, of *journey.Node) bool {
	if n.Class == of.Class || of.Class == "" {
		return n.Class == of.Class
	}
	own := strings.Fields(n.Class)
	return !slices.ContainsFunc(strings.Fields(of.Class), func(class string) bool { return !slices.Contains(own, class) })
}

// isSiteFrame reports whether a node is in the header, menus or footer that surround a page's content.
func isSiteFrame(n *journey.Node) bool {
	return n.Closest("navigation", "banner", "contentinfo", "complementary") != nil
}
