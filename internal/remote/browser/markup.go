package browser

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// isTranslucent reads a computed colour, such as "rgba(0, 0, 0, 0.5)" or "oklab(0 0 0 / 0.5)".
func isTranslucent(colour string) bool {
	at := strings.LastIndexAny(colour, ",/")
	return at >= 0 && strings.HasPrefix(colour[at+1:], " 0.")
}

// markModals finds the dialogs that have no ARIA role: what lies on a backdrop or floats straight after one,
// and a floating element whose class says that it is one. The elements are in document order.
func markModals(elements []*element) {
	previous := map[*element]*element{}
	for _, e := range elements {
		if e.tag == "#text" || e.tag == "#comment" {
			continue
		}
		named := e.floats && slices.ContainsFunc(strings.Fields(e.class), func(class string) bool { return class == "modal" || class == "dialog" })
		before := previous[e.parent]
		e.modal = e.dims || named || e.floats && before != nil && before.dims && !before.unseen()
		previous[e.parent] = e
	}
}

// modalOf is the outermost role-less dialog around a node; nil for none.
func modalOf(node *journey.Node) (modal *element) {
	for e := node.Handle.(handle).element; e != nil; e = e.parent {
		if e.modal {
			modal = e
		}
	}
	return modal
}

// groupModals puts the nodes of each role-less dialog under one node that is drawn as a dialog.
func groupModals(parent *journey.Node) {
	children := parent.Children
	parent.Children = nil
	for len(children) > 0 {
		modal, size := modalOf(children[0]), 1
		for modal != nil && size < len(children) && modalOf(children[size]) == modal {
			size++
		}
		group := &journey.Node{Children: children[:size:size]}
		children = children[size:]
		switch {
		case modal == nil:
			groupModals(group.Children[0])
			parent.Adopt(group.Children...)
		case isRolelessDialog(group):
			dialog := &journey.Node{States: []journey.State{journey.Modal}, Handle: group.Children[0].Handle, Markup: journey.Markup{DrawnAs: "dialog"}}
			parent.Adopt(dialog.Adopt(group.Children...))
		default:
			parent.Adopt(group.Children...)
		}
	}
}

// isRolelessDialog is false for a real dialog, which needs no help, and for a backdrop with nothing but a "Loading" on it.
func isRolelessDialog(group *journey.Node) bool {
	hasRole := len(group.Find(func(n *journey.Node) bool { return n.HasRole("dialog", "alertdialog") })) > 0
	return !hasRole && len(group.Runs()) > 1
}

// markRuns says which runs of text can be clicked, and which go on with a sentence.
func markRuns(root *journey.Node) {
	var lastLine *element
	lastIsProse := false
	for _, run := range root.Runs() {
		e := run.Handle.(handle).element
		line := e.closest(func(e *element) bool { return !e.inParentLine })
		// Two links or boxes side by side are two things. Only text that lies directly in the line joins them.
		isProse := e.block() == line
		run.Continues = line == lastLine && (isProse || lastIsProse)
		run.Clickable = isClickable(e)
		lastLine, lastIsProse = line, isProse
	}
}

// isClickable looks only a little way up: a handler on a large container is for all that is in it.
func isClickable(e *element) bool {
	for levels := 0; e != nil && levels < 4 && e.tag != "body"; levels++ {
		if e.clickable {
			return e.tag != "label"
		}
		e = e.parent
	}
	return false
}

// firstLine is the text of the first block inside an element.
func (e *element) firstLine() string {
	var line strings.Builder
	var block *element
	isE := func(other *element) bool { return other == e }
	for inner := e.next; inner.closest(isE) != nil; inner = inner.next {
		if inner.tag != "#text" || block == nil && strings.TrimSpace(inner.text) == "" {
			continue
		}
		if block != nil && inner.block() != block {
			break
		}
		block = inner.block()
		line.WriteString(inner.text)
	}
	return strings.TrimSpace(line.String())
}
