package browser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// children converts in reading order, and joins the pieces of each run of text.
func (r *reader) children(parent *axNode, byID map[string]*axNode) (nodes []*journey.Node) {
	for _, id := range parent.Children {
		for _, node := range r.convert(byID[id], parent, byID) {
			if last := len(nodes) - 1; last >= 0 && sameRun(nodes[last], node) {
				nodes[last].Name += node.Name
			} else {
				nodes = append(nodes, node)
			}
		}
	}
	if r.layout.elements[parent.Element].block() != r.layout.elements[parent.Element] && isDecoration(parent) {
		return nodes
	}
	return slices.DeleteFunc(nodes, func(node *journey.Node) bool {
		return node.Role == journey.TextRole && strings.TrimSpace(node.Name) == ""
	})
}

func sameRun(a, b *journey.Node) bool {
	return a.Role == journey.TextRole && b.Role == journey.TextRole && a.Unseen == b.Unseen && a.Handle.(handle).block() == b.Handle.(handle).block()
}

// isDecoration reports whether a node says nothing that its children do not.
func isDecoration(ax *axNode) bool {
	return ax.Ignored || ax.Name.String() == "" && !isEditable(ax) && slices.Contains([]string{
		"generic", "none", "paragraph", "strong", "emphasis", "code", "mark", "time", "subscript", "superscript", "insertion", "Abbr", "image",
		"LabelText", "Legend", "MenuListPopup", "rowgroup", "DescriptionList", "Pre", "LayoutTable", "LayoutTableCell", "sectionheader", "sectionfooter",
	}, ax.Role.String())
}

func (r *reader) convert(ax, parent *axNode, byID map[string]*axNode) []*journey.Node {
	if ax == nil || ax.Role.String() == "InlineTextBox" || ax.Role.String() == "ListMarker" {
		return nil
	}
	// Generated text has no element of its own.
	e := cmp.Or(r.layout.elements[ax.Element], r.layout.elements[parent.Element], &element{id: ax.Element})
	node := &journey.Node{Unseen: e.unseen(), Handle: handle{r, e}, Markup: journey.Markup{ID: int64(e.id), Tag: e.tag, Class: e.class}}
	if !isDecoration(ax) {
		describe(node, ax, e)
	}
	if node.Role == journey.TextRole || node.IsField() || node.Input == "file" {
		return []*journey.Node{node}
	}
	children := r.children(ax, byID)
	if node.Role == "" && (e.inline || len(children) < 2) {
		return children
	} else if node.Role == "option" && e.tag == "option" {
		children = nil
	}
	if len(children) == 0 && drawsItsName(node, e) {
		children = []*journey.Node{{Role: journey.TextRole, Name: node.Name, Unseen: e.parent.unseen(), Handle: node.Handle}}
	}
	return []*journey.Node{node.Adopt(children...)}
}

// drawsItsName is true of the text on a page that the tree gives only as a name: a box's label, and a list's choice.
func drawsItsName(node *journey.Node, e *element) bool {
	labelled := (node.Input == "checkbox" || node.Input == "radio") && e.attributes["aria-label"] == ""
	return node.Name != "" && (labelled || e.tag == "option" && node.Is(journey.Selected))
}
