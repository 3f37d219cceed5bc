package browser

import (
	"context"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/target"

	"github.com/blastradius/blastradius/internal/journey"
)

// axNode is the little that is needed of a node: the rest is most of the reply.
type axNode struct {
	ID         string            `json:"nodeId"`
	Children   []string          `json:"childIds"`
	Element    cdp.BackendNodeID `json:"backendDOMNodeId"`
	Ignored    bool              `json:"ignored"`
	Role       axValue           `json:"role"`
	Name       axValue           `json:"name"`
	Value      axValue           `json:"value"`
	Properties []struct {
		Name  string  `json:"name"`
		Value axValue `json:"value"`
	} `json:"properties"`
}

type axValue struct {
	Value any `json:"value"`
}

func (v axValue) String() string {
	if v.Value == nil {
		return ""
	}
	return fmt.Sprint(v.Value)
}

// handle finds a node again, for as long as its document lasts.
type handle struct {
	*reader
	*element
}

// reader turns the trees of one session into nodes.
type reader struct {
	window     *window
	session    *session
	generation int
	layout     layout
}

func (w *window) newReader(ctx context.Context, s *session) (r *reader, err error) {
	w.mu.Lock()
	r = &reader{window: w, session: s, generation: s.generation}
	w.mu.Unlock()
	r.layout, err = readLayout(ctx, s)
	return r, err
}

func (r *reader) frame(ctx context.Context, id cdp.FrameID) ([]*journey.Node, error) {
	var reply struct {
		Nodes []*axNode `json:"nodes"`
	}
	err := r.session.Call(ctx, accessibility.GetFullAXTree.Method, accessibility.GetFullAXTreeParams{FrameID: id}, &reply)
	if err != nil || len(reply.Nodes) == 0 {
		return nil, err
	}
	byID := map[string]*axNode{}
	for _, node := range reply.Nodes {
		byID[node.ID] = node
	}
	root := new(journey.Node).Adopt(r.children(reply.Nodes[0], byID)...)
	for node := range root.All() {
		node.Name = strings.Join(strings.Fields(node.Name), " ")
	}
	markRuns(root)
	groupModals(root)
	for _, iframe := range root.Find(func(node *journey.Node) bool { return node.Role == "iframe" }) {
		if err := r.fill(ctx, iframe); err != nil {
			return nil, err
		}
	}
	return root.Children, nil
}

// fill reads a frame's content, which no tree includes. One from an origin that is not allowed stays unread.
func (r *reader) fill(ctx context.Context, iframe *journey.Node) error {
	described, err := cdp.Call(ctx, r.session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: iframe.Handle.(handle).id})
	if err != nil {
		return nil //nolint:nilerr // The frame has just been removed.
	}
	id, inner := described.Node.FrameID, r
	doc, here := r.layout.documents[id]
	if !here {
		if info, err := cdp.Call(ctx, r.window.browser.conn, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(id)}); err == nil {
			doc.url = info.TargetInfo.URL
		}
	}
	if !r.window.readable(doc.url) {
		iframe.Value = "not read: outside the allowed origins, or not loaded"
		return nil
	}
	if !here {
		s, err := r.window.attach(ctx, target.ID(id))
		if err != nil {
			return err
		}
		if inner, err = r.window.newReader(ctx, s); err != nil {
			return err
		}
	}
	content, err := inner.frame(ctx, id)
	for node := range iframe.Adopt(content...).All() {
		node.Unseen = node.Unseen || iframe.Unseen
	}
	return err
}
