package verify

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// captionOf is the text that comes straight before a field, which is its label on a page that does not tie the two together.
func captionOf(field *journey.Node) string {
	const mostLevels = 3
	n := field
	for level := 0; level < mostLevels && n.Parent != nil; level++ {
		siblings := n.Parent.Children
		for _, before := range slices.Backward(siblings[:slices.Index(siblings, n)]) {
			// Text beside another control belongs to that one.
			if len(before.Find(isInput)) > 0 {
				return ""
			}
			for _, run := range slices.Backward(before.Runs()) {
				if strings.ContainsFunc(run.Name, isWord) && run.Closest("link") == nil {
					return run.Name
				}
			}
		}
		if n.Parent.HasRole("row", "listitem", "form") {
			break
		}
		n = n.Parent
	}
	return ""
}

func isInput(n *journey.Node) bool {
	return n.HasRole("textbox", "searchbox", "spinbutton", "combobox", "slider", "listbox", "checkbox", "radio", "switch", "button", "menu")
}

// searchFields gives the fields that are most clearly for searching: by their name, then their form, then their type.
func searchFields(root *journey.Node) []*journey.Node {
	fields := root.Find((*journey.Node).IsField)
	for _, isForSearch := range []func(*journey.Node) bool{
		func(n *journey.Node) bool { return says(n.Name+" "+n.Placeholder, "search") },
		func(n *journey.Node) bool { return n.Closest("search") != nil },
		func(n *journey.Node) bool { return n.Role == "searchbox" },
	} {
		found := slices.DeleteFunc(slices.Clone(fields), func(n *journey.Node) bool { return !isForSearch(n) })
		if len(found) > 0 {
			return found
		}
	}
	return nil
}
