package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// locator finds an element again.
type locator struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Near is the text of its row or card, which tells it from its twins.
	Near string `json:"near,omitempty"`
	// Position, from 1, is for twins that no text tells apart. It holds only while there are Of them.
	Position int `json:"position,omitempty"`
	Of       int `json:"of,omitempty"`
}

// String starts with a space, unless it is empty.
func (l locator) String() (text string) {
	if l.Role != "" {
		text = fmt.Sprintf(` %s "%s"`, l.Role, l.Name)
	}
	if l.Near != "" {
		text += ` for "` + l.Near + `"`
	} else if l.Of > 0 {
		text += fmt.Sprintf(" (%d of %d)", l.Position, l.Of)
	}
	return text
}

// locate describes an element as briefly as finds it again. In a row or a card it always says which.
func locate(root, n *journey.Node, clean func(string) string) locator {
	if n == nil {
		return locator{}
	}
	l := locator{Role: n.Role, Name: clean(nameOf(n))}
	twins := l.twins(root, clean)
	if len(twins) == 1 && (n.Closest(strings.Fields(itemRoles)...) == nil || n.Role == "link") {
		return l
	}
	region := n
	for region.Parent != nil && (region == n || !region.HasRole(strings.Fields(itemRoles)...)) &&
		!slices.ContainsFunc(twins, func(twin *journey.Node) bool { return twin != n && region.Parent.Holds(twin) }) {
		region = region.Parent
	}
	// A heading names a card better than the price or the badge before it.
	runs := region.Runs()
	slices.SortStableFunc(runs, func(a, b *journey.Node) int { return anchorRank(a) - anchorRank(b) })
	for _, run := range runs {
		near := locator{Role: l.Role, Name: l.Name, Near: clean(run.Name)}
		if found, _ := near.find(root, clean); found == n && !n.Holds(run) {
			return near
		}
	}
	if len(twins) > 1 {
		l.Position, l.Of = slices.Index(twins, n)+1, len(twins)
	}
	return l
}

func anchorRank(run *journey.Node) int {
	switch {
	case run.Closest("heading", "rowheader") != nil:
		return 0
	case looksNumeric().MatchString(run.Name) || run.Closest("button") != nil:
		return 2
	default:
		return 1
	}
}

func (l locator) twins(root *journey.Node, clean func(string) string) []*journey.Node {
	return root.Find(func(n *journey.Node) bool { return n.Role == l.Role && clean(nameOf(n)) == l.Name })
}

// find gives nil for the zero locator, and never the first of several.
func (l locator) find(root *journey.Node, clean func(string) string) (*journey.Node, error) {
	if l.Role == "" {
		return nil, nil
	}
	found := l.twins(root, clean)
	switch {
	case l.Near != "":
		found = belonging(root, found, l.Near, func(text, wanted string) bool { return clean(text) == wanted })
	case l.Of > 0 && l.Of == len(found) && l.Position >= 1 && l.Position <= l.Of:
		found = found[l.Position-1 : l.Position]
	case l.Of > 0:
		found = nil
	}
	return only(found, "elements like the"+l.String())
}
