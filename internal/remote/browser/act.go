package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/blastradius/blastradius/internal/journey"
)

// Do implements journey.Window.
func (w *window) Do(ctx context.Context, action journey.Action) error {
	err := w.bounded(ctx, func(ctx context.Context) error {
		if open := w.openDialog(); open != nil {
			return w.answer(ctx, open, action)
		} else if action.Target != nil {
			return w.onElement(ctx, action)
		}
		s, err := w.front(ctx)
		if err != nil {
			return err
		}
		return w.onPage(ctx, s, action)
	})
	if errors.Is(err, errDialog) || errors.Is(err, errGone) {
		return nil
	}
	return err
}

func (w *window) onPage(ctx context.Context, s *session, action journey.Action) error {
	switch action.Verb {
	case journey.Navigate:
		return w.navigate(ctx, s, action.Value)
	case journey.Back:
		return w.travel(ctx, s, -1)
	case journey.Forward:
		return w.travel(ctx, s, 1)
	case journey.Reload:
		w.expectLoad(s)
		return send(ctx, s, page.Reload, page.ReloadParams{})
	case journey.Press:
		return press(ctx, s, action.Value)
	case journey.Scroll:
		return scrollPage(ctx, s, action.Value)
	case journey.SwitchTab:
		return w.switchTab(ctx, action.Value)
	case journey.CloseTab:
		defer w.closed(s.id)
		return send(ctx, w.browser.conn, target.CloseTarget, target.CloseTargetParams{TargetID: s.id})
	case journey.Accept, journey.Dismiss:
		return journey.Unready("no alert, confirm or prompt is open")
	default:
		return fmt.Errorf("%s needs an element", action.Verb)
	}
}

func (w *window) onElement(ctx context.Context, action journey.Action) error {
	h, err := w.handleOf(action.Target)
	if err != nil {
		return err
	}
	switch action.Verb {
	case journey.Click, journey.DoubleClick, journey.RightClick, journey.Hover:
		return h.click(ctx, action.Verb)
	case journey.Fill:
		return h.fill(ctx, action.Target.Input, action.Value)
	case journey.Select:
		_, err := h.call(ctx, "chooseOption")
		return err
	case journey.Press:
		if err := h.focus(ctx); err != nil {
			return err
		}
		return press(ctx, h.session, action.Value)
	case journey.Scroll:
		return h.reveal(ctx)
	case journey.Upload:
		return h.upload(ctx, action.Target.Input, action.Value)
	case journey.Drag:
		return h.drag(ctx, action.To)
	default:
		return fmt.Errorf("%s takes no element", action.Verb)
	}
}

// handleOf refuses a node of an earlier document: its id might still resolve, and a click on it do nothing.
func (w *window) handleOf(node *journey.Node) (handle, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	h, ok := node.Handle.(handle)
	if !ok || h.generation != h.session.generation {
		return h, journey.Unready("the page changed after it was read")
	}
	return h, nil
}

func (w *window) navigate(ctx context.Context, s *session, address string) error {
	if !w.browser.site.Allows(address) {
		return journey.Outside(address)
	}
	result, err := cdp.Call(ctx, s, page.Navigate, page.NavigateParams{URL: address})
	// A page whose script goes on to another one at once aborts its own load, and an empty error page is a status like any other.
	if err == nil && !slices.Contains([]string{"", "net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE"}, result.ErrorText) {
		return fmt.Errorf("%s did not load: %s", pathOf(address), result.ErrorText)
	}
	return err
}

func (w *window) travel(ctx context.Context, s *session, by int) error {
	history, err := cdp.Call(ctx, s, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	to := int(history.CurrentIndex) + by
	if to < 0 || to >= len(history.Entries) || !w.browser.site.Allows(history.Entries[to].URL) || pathOf(history.Entries[to].URL) == blankPath {
		return errors.New("the history has no page in that direction")
	}
	w.expectLoad(s)
	return send(ctx, s, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[to].ID})
}

// expectLoad covers the moment between a command that returns at once and the load that it starts.
func (w *window) expectLoad(s *session) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.begin("frame "+string(s.id), &request{owner: s, loader: anyLoader}, briefPatience)
}
