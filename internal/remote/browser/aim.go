package browser

import (
	"context"
	"encoding/json"
	"math"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"github.com/blastradius/blastradius/internal/journey"
)

const errNoBox = journey.Unready("it is not on the screen")

type point struct{ x, y float64 }

func (h handle) reveal(ctx context.Context) error {
	if send(ctx, h.session, dom.ScrollIntoViewIfNeeded, dom.ScrollIntoViewIfNeededParams{BackendNodeID: h.id}) != nil {
		return errNoBox
	}
	return nil
}

// aim finds a point at which the element is what the mouse would hit: a mouse event reports success wherever it lands.
func (h handle) aim(ctx context.Context) (point, error) {
	boxes, err := cdp.Call(ctx, h.session, dom.GetContentQuads, dom.GetContentQuadsParams{BackendNodeID: h.id})
	metrics, metricsErr := cdp.Call(ctx, h.session, page.GetLayoutMetrics, cdp.Empty{})
	view := metrics.CSSLayoutViewport
	if metricsErr != nil {
		// A frame in a process of its own has no metrics, and its document tells how far it has scrolled.
		view, err = h.frameView(ctx)
	}
	if err != nil {
		return point{}, errNoBox
	}
	problem := errNoBox
	for _, box := range boxes.Quads {
		left, top := max(min(box[0], box[4]), 0), max(min(box[1], box[5]), 0)
		right, bottom := min(max(box[0], box[4]), float64(view.ClientWidth)), min(max(box[1], box[5]), float64(view.ClientHeight))
		for _, part := range []point{{0.5, 0.5}, {0.2, 0.2}, {0.8, 0.8}} {
			at := point{math.Floor(left + (right-left)*part.x), math.Floor(top + (bottom-top)*part.y)}
			if right-left < 2 || bottom-top < 2 {
				break
			} else if h.isAt(ctx, int64(at.x)+view.PageX, int64(at.y)+view.PageY) {
				return at, nil
			}
			problem = "something else covers it"
		}
	}
	return point{}, problem
}

func (h handle) frameView(ctx context.Context) (*page.LayoutViewport, error) {
	var view page.LayoutViewport
	answer, err := h.call(ctx, "measureFrame")
	if err != nil {
		return nil, err
	}
	return &view, json.Unmarshal([]byte(answer), &view)
}

// isAt counts a label as the input that it is drawn over.
func (h handle) isAt(ctx context.Context, x, y int64) bool {
	hit, err := cdp.Call(ctx, h.session, dom.GetNodeForLocation, dom.GetNodeForLocationParams{X: x, Y: y})
	wanted := h.closest(func(e *element) bool { return e.tag != "#text" })
	return err == nil && h.layout.elements[hit.BackendNodeID].closest(func(e *element) bool {
		return e == wanted || e.tag == "label" && h.tag == "input" && e.closest(func(above *element) bool { return above == h.parent }) != nil
	}) != nil
}
