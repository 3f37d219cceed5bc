package browser

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/blastradius/blastradius/internal/journey"
)

// Look implements journey.Window.
func (w *window) Look(ctx context.Context) (snapshot *journey.Snapshot, err error) {
	err = w.bounded(ctx, func(ctx context.Context) error {
		// A page that polls without a pause never falls quiet, and is read as it is.
		giveUp := time.Now().Add(min(readPatience, w.browser.timeout/2))
		for w.openDialog() == nil {
			snapshot, err = w.lookIfQuiet(ctx, time.Now().After(giveUp))
			if snapshot != nil || err != nil {
				return err
			}
			if err := journey.Pause(ctx, 5*time.Millisecond); err != nil {
				return err
			}
		}
		return errDialog
	})
	if open := w.openDialog(); errors.Is(err, errDialog) && open != nil {
		return open.snapshot(w)
	} else if errors.Is(err, errGone) {
		return w.Look(ctx)
	}
	return snapshot, err
}

// lookIfQuiet gives nil when the page is busy, or changed while it was read.
func (w *window) lookIfQuiet(ctx context.Context, impatient bool) (*journey.Snapshot, error) {
	w.mu.Lock()
	busy, changes, left := w.busy(impatient), w.changes, w.left
	w.mu.Unlock()
	if left != "" {
		return nil, journey.Outside(left)
	} else if busy {
		return nil, nil
	}
	s, err := w.front(ctx)
	ready := err == nil && (isReady(ctx, s) || impatient)
	var snapshot *journey.Snapshot
	if ready && (impatient || !w.changedSince(changes)) {
		snapshot, err = w.read(ctx, s)
	}
	if (err != nil || !impatient) && w.changedSince(changes) {
		return nil, nil
	}
	return snapshot, err
}

func (w *window) changedSince(changes int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.changes != changes
}

// isReady lets the page run the tasks that it has queued, so that the requests they make are heard of first.
func isReady(ctx context.Context, s *session) bool {
	// A navigation may leave the promise unanswered.
	ctx, cancel := context.WithTimeout(ctx, briefPatience)
	defer cancel()
	answer, err := cdp.Call(ctx, s, runtime.Evaluate, runtime.EvaluateParams{Expression: "(" + calling("isReady") + ")()", AwaitPromise: new(true)})
	return err == nil && string(answer.Result.Value) == "true"
}

func (w *window) read(ctx context.Context, s *session) (*journey.Snapshot, error) {
	r, err := w.newReader(ctx, s)
	if err != nil {
		return nil, err
	}
	top := r.layout.documents[cdp.FrameID(s.id)]
	if strings.HasPrefix(top.url, "chrome-error:") {
		return nil, errors.New("the page did not load: the browser shows its own error page")
	} else if !w.readable(top.url) {
		return nil, journey.Outside(top.url)
	}
	children, err := r.frame(ctx, cdp.FrameID(s.id))
	w.mu.Lock()
	defer w.mu.Unlock()
	s.url = top.url
	return &journey.Snapshot{URL: top.url, Title: top.title, Status: s.status, Tabs: len(w.tabs), Root: new(journey.Node).Adopt(children...)}, err
}

// readable includes the about: pages that a page writes itself.
func (w *window) readable(address string) bool {
	return w.browser.site.Allows(address) || address == "about:blank" || address == "about:srcdoc"
}
