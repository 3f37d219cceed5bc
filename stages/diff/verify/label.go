package verify

import (
	"slices"
	"strings"
	"unicode"

	"github.com/blastradius/blastradius/internal/journey"
)

// labelled lists the values that have the target as their label, by the first reading that finds any.
func (t target) labelled(root *journey.Node) (values []string) {
	for _, r := range t {
		part := root
		if r.scope != nil {
			containers := r.scope.containers(root)
			if len(containers) != 1 {
				continue
			}
			part = containers[0]
		}
		if r.kind == "" && r.position == 0 {
			values = valuesOf(part, r.name.text)
			if len(values) > 0 {
				return values
			}
		}
	}
	return nil
}

func valuesOf(part *journey.Node, label string) (values []string) {
	leaves := part.Find(func(n *journey.Node) bool {
		// What is struck out, such as the price before a sale, is no longer the value.
		isCurrent := !n.Unseen && n.Closest("deletion") == nil
		return isCurrent && n.Name != "*" && (n.Role == journey.TextRole || n.HasRole(rolesFor(journey.Fill)[0]...))
	})
	for i, leaf := range leaves {
		head, value := splitLabel(leaf.Name)
		if leaf.Role != journey.TextRole || foldName(head) != foldName(label) {
			continue
		}
		if value != "" {
			values = append(values, value)
		} else if column := leaf.Closest("columnheader"); column != nil {
			values = append(values, cellsUnder(column)...)
		} else if i+1 < len(leaves) && leaves[i+1].Role == journey.TextRole && leaf.Closest("link", "button", "tab") == nil {
			values = append(values, leaves[i+1].Name)
		}
	}
	return values
}

// splitLabel reads "Total: $9", "Total $9" and "Discount (SAVE20)".
func splitLabel(text string) (label, value string) {
	label, value, ok := strings.Cut(text, ":")
	if at := strings.IndexFunc(text, func(r rune) bool { return unicode.IsDigit(r) || unicode.Is(unicode.Sc, r) }); !ok && at > 0 && !strings.Contains(text[:at], "(") {
		at = len(strings.TrimRight(text[:at], "-−#+"))
		label, value = text[:at], text[at:]
	}
	label, _, _ = strings.Cut(label, " (")
	return label, strings.TrimSpace(value)
}

// cellsUnder gives a column's value when its table has one row of them.
func cellsUnder(header *journey.Node) []string {
	table := header.Closest("table", "grid")
	if table == nil {
		return nil
	}
	rows := table.Find(func(n *journey.Node) bool { return n.Role == "row" })
	if len(rows) != 2 || header.Parent != rows[0] || len(rows[0].Children) != len(rows[1].Children) {
		return nil
	}
	return []string{rows[1].Children[slices.Index(rows[0].Children, header)].Text()}
}
