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

func readLayout(ctx context.Context, s *session) (layout, error) {
	captured, err := cdp.Call(ctx, s, domsnapshot.CaptureSnapshot, domsnapshot.CaptureSnapshotParams{
		ComputedStyles: []string{"display", "opacity", "overflow", "position", "background-color"},
	})
	l := layout{map[cdp.FrameID]document{}, map[cdp.BackendNodeID]*element{}}
	table := stringTable(captured.Strings)
	for _, doc := range captured.Documents {
		l.documents[cdp.FrameID(table.at(int64(doc.FrameID)))] = document{table.at(int64(doc.DocumentURL)), table.at(int64(doc.Title))}
		elements := table.elements(doc.Nodes)
		table.addStyles(elements, doc)
		markModals(elements)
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
		e := &element{id: id, order: i, tag: strings.ToLower(t.at(int64(nodes.NodeName[i]))), inline: true, inParentLine: true}
		elements[i] = e
		if i > 0 {
			elements[i-1].next = e
		}
		if nodes.ParentIndex[i] >= 0 {
			e.parent = elements[nodes.ParentIndex[i]]
		}
		if slices.Contains([]string{"input", "textarea", "button", "form"}, e.tag) {
			e.attributes = map[string]string{}
		}
		for pair := range slices.Chunk(nodes.Attributes[i], 2) {
			name, value := t.at(pair[0]), t.at(pair[1])
			if name == "class" {
				e.class = value
			}
			if e.attributes != nil {
				e.attributes[name] = value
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
		e.text += t.at(int64(doc.Layout.Text[i]))
		if e.tag == "#text" {
			const farOff = -2000
			e.offPage = box[0]+box[2] < farOff || box[3] == 0
		} else if len(styles) == 5 {
			e.inline, e.transparent = t.at(styles[0]) == "inline", t.at(styles[1]) == "0"
			e.collapsed = min(box[2], box[3]) == 0 && !strings.Contains(t.at(styles[2]), "visible") && !e.inline && e.tag != "html" && e.tag != "body"
			e.floats = t.at(styles[3]) == "absolute" || t.at(styles[3]) == "fixed"
			e.inParentLine = strings.HasPrefix(t.at(styles[0]), "inline")
			e.dims = e.floats && box[2] >= 0.9*width && box[3] >= 0.7*height && isTranslucent(t.at(styles[4]))
		}
	}
	for _, at := range doc.Nodes.IsClickable.Index {
		elements[at].inline = false
		elements[at].clickable = true
	}
}
