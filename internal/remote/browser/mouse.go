package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/blastradius/blastradius/internal/journey"
)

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
	// The library's own type leaves out a delta of 0, which the browser insists on.
	wheel := map[string]any{"type": input.DispatchMouseEventTypeMouseWheel, "x": width / 2, "y": height / 3, "deltaX": 0, "deltaY": distance}
	if err := s.Call(ctx, input.DispatchMouseEvent.Method, wheel, nil); err != nil {
		return err
	}
	// The page hears of the wheel with its next frames.
	return journey.Pause(ctx, 100*time.Millisecond)
}
