package verify

import (
	"slices"
	"strings"
	"unicode"

	"github.com/blastradius/blastradius/internal/journey"
)

// valueCheck is "the total is $96.00": of a field, of a part of the page, or of the text that follows a label.
type valueCheck struct {
	target target
	comparison
	// ofField is true when the step speaks of a value, and shows when its verb lets a part of the page hold more besides.
	ofField, shows bool
}

func (c valueCheck) on(v view) error {
	fields := slices.DeleteFunc(c.target.all(v.Root, rolesFor(journey.Fill)[:1]), func(n *journey.Node) bool { return !n.HasRole(rolesFor(journey.Fill)[0]...) })
	namesField := c.ofField || len(c.target.withKind().all(v.Root, rolesFor(journey.Fill))) > 0
	// Text that still sits in a form proves nothing, unless the step is about the field.
	if len(fields) == 1 && namesField {
		return c.ofControl(fields[0])
	}
	values := c.target.labelled(v.Root)
	switch containers := c.target.containers(v.Root); {
	case len(values) == 1:
		return c.ofLabel(values[0])
	case len(values) > 1 && !slices.ContainsFunc(values, func(value string) bool { return !same(value, values[0]) }):
		return c.ofLabel(values[0])
	case len(values) > 1:
		return miss{reason: "several values have the label " + c.target.String(), several: true}
	case len(fields) == 1 && !v.unsent:
		return c.ofControl(fields[0])
	case len(containers) == 1:
		c.partial = c.partial || c.shows
		return c.judge(c.target.String(), containers[0].Text())
	}
	absent := c.wanted.quoted && !c.negated && !says(v.Root.Text(), c.wanted.text)
	return miss{reason: "no one value on the page has the label " + c.target.String(), fault: absent}
}

func (c valueCheck) ofControl(field *journey.Node) error {
	if field.Value == journey.Hidden {
		return wrong("a password field's text is never read")
	}
	value := field.Value
	if chosen := field.Find(func(n *journey.Node) bool { return n.Is(journey.Selected) || n.Is(journey.Checked) }); value == "" && len(chosen) > 0 {
		value = chosen[0].Name
	}
	return c.judge(`the field "`+field.Name+`"`, value)
}

// ofLabel cannot tell when the value is there with more around it: "-$24.00", "3 items" or "not Delivered".
func (c valueCheck) ofLabel(actual string) error {
	rest, starts := strings.CutPrefix(fold(actual), fold(c.wanted.text)+" ")
	unit := starts && looksNumeric().MatchString(c.wanted.text) && !strings.ContainsFunc(rest, unicode.IsDigit)
	if c.partial = c.partial || unit; !c.fits(actual) && says(actual, c.wanted.text) {
		return miss{reason: c.target.String() + ` is "` + actual + `"`, several: true}
	}
	return c.judge(c.target.String(), actual)
}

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
			if values = valuesOf(part, r.name.text); len(values) > 0 {
				return values
			}
		}
	}
	return nil
}

func valuesOf(part *journey.Node, label string) (values []string) {
	leaves := part.Find(func(n *journey.Node) bool {
		return !n.Unseen && (n.Role == journey.TextRole || n.HasRole(rolesFor(journey.Fill)[0]...))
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
