package browser

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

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
	answer, err := h.call(ctx, measureFrame)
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

func (h handle) click(ctx context.Context, verb journey.Verb) error {
	at, err := h.approach(ctx)
	if kind := h.attributes["type"]; errors.Is(err, errNoBox) && (kind == "checkbox" || kind == "radio") {
		// A styled box is often hidden beside its label, and is still there for the keyboard.
		if err := h.focus(ctx); err != nil {
			return err
		}
		return press(ctx, h.session, "Space")
	} else if err != nil || verb == journey.Hover {
		return err
	}
	button, clicks := input.MouseButtonLeft, int64(1)
	switch verb {
	case journey.RightClick:
		button = input.MouseButtonRight
	case journey.DoubleClick:
		clicks = 2
	}
	for count := range clicks {
		for _, kind := range []input.DispatchMouseEventType{chromedp.MousePressed, chromedp.MouseReleased} {
			event := input.DispatchMouseEventParams{Type: kind, X: at.x, Y: at.y, Button: button, ClickCount: count + 1}
			if err := send(ctx, h.session, input.DispatchMouseEvent, event); err != nil {
				return err
			}
		}
	}
	return nil
}

// approach moves the mouse onto the element, and makes sure that it has not moved away meanwhile.
func (h handle) approach(ctx context.Context) (point, error) {
	if err := h.reveal(ctx); err != nil {
		return point{}, err
	}
	at, err := h.aim(ctx)
	if err != nil {
		return at, err
	}
	if err := send(ctx, h.session, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: chromedp.MouseMoved, X: at.x, Y: at.y}); err != nil {
		return at, err
	}
	return h.aim(ctx)
}

func (h handle) drag(ctx context.Context, onto *journey.Node) error {
	goal, err := h.window.handleOf(onto)
	if err != nil {
		return err
	} else if err := goal.reveal(ctx); err != nil {
		return err
	}
	from, err := h.approach(ctx)
	if err != nil {
		return err
	}
	to, err := goal.aim(ctx)
	if err != nil {
		return err
	}
	_, err = chromedp.DragAndDropXY(from.x, from.y, to.x, to.y)(ctx, h.session.Target)
	return err
}

// scrollPage takes "up", "down", "top" or "bottom".
func scrollPage(ctx context.Context, s *session, where string) error {
	const screen, far = 0.7 * height, 1e6
	distance, ok := map[string]float64{"up": -screen, "down": screen, "top": -far, "bottom": far}[where]
	if !ok {
		return errors.New("scroll up, down, top or bottom")
	}
	if err := send(ctx, s, input.DispatchMouseEvent, input.DispatchMouseEventParams{
		Type: input.DispatchMouseEventTypeMouseWheel, X: width / 2, Y: height / 3, DeltaY: distance,
	}); err != nil {
		return err
	}
	// The page hears of the wheel with its next frames.
	return pause(ctx, 100*time.Millisecond)
}
