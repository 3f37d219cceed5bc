package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/blastradius/blastradius/internal/journey"
)

var errGone = errors.New("the tab closed")

// window is a browser context.
type window struct {
	browser *Browser
	id      cdp.BrowserContextID
	headers map[string]string
	// life ends the window's sessions.
	life context.Context
	end  context.CancelFunc
	// sessions belong to the goroutine that runs the test.
	sessions map[target.ID]*session

	mu sync.Mutex
	// tabs are in the order of opening, and recent in the order of use: its last is in front.
	tabs, recent []target.ID
	frames       map[cdp.FrameID]bool
	// left is the address outside the allowed origins that a tab tried to open.
	left   string
	dialog *dialog
	// interrupt ends the command in progress, which an open dialog would block.
	interrupt context.CancelCauseFunc
	traffic
}

// session is the connection to a tab, or to a frame in another process.
type session struct {
	*chromedp.Target
	id target.ID
	// The rest is guarded by the window's lock. Each new document raises generation.
	generation int
	url        string
	status     int
}

// Open makes a context of its own, with one blank tab.
func (b *Browser) Open(ctx context.Context, saved journey.Session) (journey.Window, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	created, err := cdp.Call(ctx, b.conn, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return nil, err
	}
	w := &window{
		browser: b, id: created.BrowserContextID, headers: saved.Headers, interrupt: func(error) {},
		sessions: map[target.ID]*session{}, frames: map[cdp.FrameID]bool{}, traffic: newTraffic(),
	}
	w.life, w.end = context.WithCancel(b.root)
	b.mu.Lock()
	b.windows[w.id] = w
	b.mu.Unlock()
	if err := w.prepare(ctx, saved); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *window) prepare(ctx context.Context, saved journey.Session) (err error) {
	conn := w.browser.conn
	if len(saved.Headers) > 0 {
		err = w.browser.intercept(ctx, true)
	}
	if err := errors.Join(err,
		send(ctx, conn, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: w.id}),
		send(ctx, conn, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: w.id, NewWindow: new(true)}),
	); err != nil {
		return err
	}
	return w.restore(ctx, saved)
}

// Close drops the context with its cookies and storage.
func (w *window) Close() {
	ctx, cancel := context.WithTimeout(w.browser.root, 5*time.Second)
	defer cancel()
	_ = send(ctx, w.browser.conn, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: w.id})
	w.end()
	w.browser.mu.Lock()
	defer w.browser.mu.Unlock()
	delete(w.browser.windows, w.id)
}

// bounded runs work under the timeout. A dialog that opens cuts it short with errDialog, and a tab that closes with errGone.
func (w *window) bounded(ctx context.Context, work func(context.Context) error) error {
	inner, cancel := context.WithTimeout(ctx, w.browser.timeout)
	defer cancel()
	inner, interrupt := context.WithCancelCause(inner)
	defer interrupt(nil)
	w.mu.Lock()
	w.interrupt = interrupt
	w.mu.Unlock()
	err := work(inner)
	w.mu.Lock()
	defer w.mu.Unlock()
	switch cause := context.Cause(inner); {
	case w.left != "":
		return journey.Outside(w.left)
	case err == nil || cause == nil:
		return err
	case ctx.Err() != nil || errors.Is(cause, errDialog) || errors.Is(cause, errGone):
		return cause
	default:
		return fmt.Errorf("%s gave no answer in %v (browser.timeout_ms)", w.slowest(), w.browser.timeout)
	}
}
