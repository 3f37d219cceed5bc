package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"
)

// layout is what the accessibility tree does not tell of a session's documents.
type layout struct {
	documents map[cdp.FrameID]document
	elements  map[cdp.BackendNodeID]*element
}

type document struct{ url, title string }

// element is a DOM node.
type element struct {
	id cdp.BackendNodeID
	// order is its place in its document.
	order      int
	parent     *element
	tag        string
	attributes map[string]string
	// text is what it draws itself: a text node's content, or a field's value.
	text string
	// inline is false for what starts a run of text of its own: a block, or something to click.
	inline, transparent, offPage bool
}

func readLayout(ctx context.Context, s *session) (layout, error) {
	captured, err := cdp.Call(ctx, s, domsnapshot.CaptureSnapshot, domsnapshot.CaptureSnapshotParams{ComputedStyles: []string{"display", "opacity"}})
	l := layout{map[cdp.FrameID]document{}, map[cdp.BackendNodeID]*element{}}
	table := stringTable(captured.Strings)
	for _, doc := range captured.Documents {
		l.documents[cdp.FrameID(table.at(int64(doc.FrameID)))] = document{table.at(int64(doc.DocumentURL)), table.at(int64(doc.Title))}
		elements := table.elements(doc.Nodes)
		table.addStyles(elements, doc)
		for _, e := range elements {
			l.elements[e.id] = e
		}
	}
	return l, err
}

type stringTable []string

func (t stringTable) at(index int64) string {
	if index < 0 {
		return ""
	}
	return t[index]
}

func (t stringTable) elements(nodes *domsnapshot.NodeTreeSnapshot) []*element {
	elements := make([]*element, len(nodes.BackendNodeID))
	for i, id := range nodes.BackendNodeID {
		e := &element{id: id, order: i, tag: strings.ToLower(t.at(int64(nodes.NodeName[i]))), inline: true}
		if elements[i] = e; nodes.ParentIndex[i] >= 0 {
			e.parent = elements[nodes.ParentIndex[i]]
		}
		if slices.Contains([]string{"input", "textarea", "button", "form"}, e.tag) {
			e.attributes = map[string]string{}
			for pair := range slices.Chunk(nodes.Attributes[i], 2) {
				e.attributes[t.at(pair[0])] = t.at(pair[1])
			}
		}
	}
	for _, values := range []*domsnapshot.RareStringData{nodes.InputValue, nodes.TextValue} {
		for i, at := range values.Index {
			elements[at].text = t.at(int64(values.Value[i]))
		}
	}
	return elements
}

func (t stringTable) addStyles(elements []*element, doc *domsnapshot.DocumentSnapshot) {
	for i, at := range doc.Layout.NodeIndex {
		e, styles, box := elements[at], doc.Layout.Styles[i], doc.Layout.Bounds[i]
		if e.text += t.at(int64(doc.Layout.Text[i])); e.tag == "#text" {
			const farOff = -2000
			e.offPage = box[0]+box[2] < farOff || box[3] == 0
		} else if len(styles) == 2 {
			e.inline, e.transparent = t.at(styles[0]) == "inline", t.at(styles[1]) == "0"
		}
	}
	for _, at := range doc.Nodes.IsClickable.Index {
		elements[at].inline = false
	}
}

// closest is the nearest element at or above this one that passes a test; nil for none.
func (e *element) closest(wanted func(*element) bool) *element {
	for e != nil && !wanted(e) {
		e = e.parent
	}
	return e
}

func (e *element) block() *element { return e.closest(func(e *element) bool { return !e.inline }) }

func (e *element) unseen() bool {
	return e.closest(func(e *element) bool { return e.transparent || e.offPage }) != nil
}

// submits gives the words that the form goes by, if the element is its submit button.
func (e *element) submits() string {
	form, kind := e.closest(func(e *element) bool { return e.tag == "form" }), strings.ToLower(e.attributes["type"])
	if form == nil || kind != "submit" && (e.tag != "button" || kind != "") {
		return ""
	}
	return strings.Join([]string{"form", form.attributes["aria-label"], form.attributes["id"], form.attributes["name"], form.attributes["action"]}, " ")
}

// isPassword is still true once a "show" button has made the field plain text.
func (e *element) isPassword() bool {
	about := strings.ToLower(e.attributes["type"] + " " + e.attributes["autocomplete"] + " " + e.attributes["name"] + " " + e.attributes["id"])
	return e.tag == "input" && strings.Contains(about, "password")
}
