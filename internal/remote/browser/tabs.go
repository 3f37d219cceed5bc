package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/blastradius/blastradius/internal/journey"
)

func (w *window) opened(info *target.Info) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.frames[cdp.FrameID(info.TargetID)] = true
	if info.Type == "page" && info.Subtype == "" {
		w.tabs, w.recent = append(w.tabs, info.TargetID), append(w.recent, info.TargetID)
		w.finish(popupKey)
	}
}

func (w *window) closed(id target.ID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	isIt := func(tab target.ID) bool { return tab == id }
	isTab := slices.Contains(w.tabs, id)
	w.tabs, w.recent = slices.DeleteFunc(w.tabs, isIt), slices.DeleteFunc(w.recent, isIt)
	delete(w.frames, cdp.FrameID(id))
	w.forget(id)
	if isTab {
		w.interrupt(errGone)
	}
}

func (w *window) hasFrame(frame cdp.FrameID) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.frames[frame]
}

// refuse reports whether a frame is a whole tab, and then notes where it tried to go.
// A frame inside a page may load from elsewhere, but is never read.
func (w *window) refuse(frame cdp.FrameID, address string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	isTab := slices.Contains(w.tabs, target.ID(frame))
	if isTab {
		w.left = address
	}
	return isTab
}

// front is the session of the tab in use.
func (w *window) front(ctx context.Context) (*session, error) {
	w.mu.Lock()
	recent := slices.Clone(w.recent)
	w.mu.Unlock()
	if len(recent) == 0 {
		return nil, errors.New("the last tab has closed")
	}
	return w.attach(ctx, recent[len(recent)-1])
}

func (w *window) attach(ctx context.Context, id target.ID) (*session, error) {
	if s := w.sessions[id]; s != nil {
		return s, nil
	}
	s := &session{id: id}
	own, detach := chromedp.NewContext(w.life, chromedp.WithTargetID(id), chromedp.WithDetachOnCancel(), chromedp.WithRuntimeDisabled(),
		chromedp.WithListener(func(event any) { w.hear(s, event) }))
	// The first call must have the session's own context: its end would take the session with it.
	defer context.AfterFunc(ctx, detach)()
	if err := chromedp.Do(own); err != nil {
		return nil, fmt.Errorf("the page does not answer: %w", err)
	}
	s.Target, w.sessions[id] = chromedp.FromContext(own).Target, s
	// chromedp would otherwise mirror every document.
	return s, errors.Join(send(ctx, s, css.Disable, cdp.Empty{}), send(ctx, s, dom.Disable, cdp.Empty{}),
		send(ctx, s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true}))
}

// switchTab takes a number from 1, "last" or "previous".
func (w *window) switchTab(ctx context.Context, which string) error {
	w.mu.Lock()
	number, _ := strconv.Atoi(which)
	var id target.ID
	switch {
	case which == "last" && len(w.tabs) > 1:
		id = w.tabs[len(w.tabs)-1]
	case which == "previous" && len(w.recent) > 1:
		id = w.recent[len(w.recent)-2]
	case number >= 1 && number <= len(w.tabs):
		id = w.tabs[number-1]
	default:
		w.mu.Unlock()
		return journey.Unready("no such tab is open")
	}
	w.recent = append(slices.DeleteFunc(w.recent, func(tab target.ID) bool { return tab == id }), id)
	w.mu.Unlock()
	return send(ctx, w.browser.conn, target.ActivateTarget, target.ActivateTargetParams{TargetID: id})
}
