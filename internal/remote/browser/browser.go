// Package browser drives the Chrome or Chromium of the machine over a pipe.
package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/blastradius/blastradius/internal/journey"
)

const (
	width, height = 1280, 800
	startTimeout  = 60 * time.Second
)

// Browser is one running program.
type Browser struct {
	site    journey.Site
	timeout time.Duration
	// root is chromedp's context for the program, which ends with it.
	root context.Context
	conn *chromedp.Browser
	stop func()

	mu      sync.Mutex
	windows map[cdp.BrowserContextID]*window
	// headersOn is set once a window has had headers to send.
	headersOn bool
}

// Launch starts the program with an empty profile. chromedp turns the sandbox off for root alone, who cannot have it.
func Launch(ctx context.Context, program string, site journey.Site, settings journey.BrowserSettings) (*Browser, error) {
	allocator, stopProgram := chromedp.NewExecAllocator(context.WithoutCancel(ctx), options(program, settings.Headless)...)
	quiet := func(string, ...any) {}
	root, stopRoot := chromedp.NewContext(allocator, chromedp.WithLogf(quiet), chromedp.WithErrorf(quiet))
	b := &Browser{site: site, timeout: settings.Timeout, root: root, windows: map[cdp.BrowserContextID]*window{}}
	b.stop = func() { stopRoot(); stopProgram() }
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, stopProgram)()
	if err := b.start(ctx); err != nil {
		b.Close()
		return nil, fmt.Errorf("%s did not start: %w", program, err)
	}
	return b, nil
}

func options(program string, headless bool) []chromedp.ExecAllocatorOption {
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program), chromedp.WindowSize(width, height), chromedp.Flag("lang", "en-US"),
		// A page from the back-forward cache makes no request, and the others start processes that no test uses.
		chromedp.Flag("disable-features", "Translate,BackForwardCache,OptimizationHints,MediaRouter,AutofillServerCommunication,"+
			"SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,RenderDocument"),
	})
	for _, flag := range []string{"disable-quic", "disable-component-update", "disable-smooth-scrolling", "no-startup-window"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	if headless {
		return append(options, chromedp.DisableGPU)
	}
	return append(options, chromedp.VisibleWindow)
}

func (b *Browser) start(ctx context.Context) error {
	if err := chromedp.ListenBrowser(b.root, b.hear); err != nil {
		return err
	}
	b.conn = chromedp.FromContext(b.root).Browser
	return errors.Join(
		send(ctx, b.conn, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true}), b.intercept(ctx, false))
}

// hear runs in the loop that reads the pipe, so it sends nothing itself.
func (b *Browser) hear(event any) {
	switch event := event.(type) {
	case *target.EventTargetCreated:
		if w := b.windowWhere(func(w *window) bool { return w.id == event.TargetInfo.BrowserContextID }); w != nil {
			w.opened(event.TargetInfo)
		}
	case *target.EventTargetDestroyed:
		if w := b.windowOf(cdp.FrameID(event.TargetID)); w != nil {
			w.closed(event.TargetID)
		}
	case *fetch.EventRequestPaused:
		go b.admit(event)
	}
}

func (b *Browser) windowOf(frame cdp.FrameID) *window {
	return b.windowWhere(func(w *window) bool { return w.hasFrame(frame) })
}

func (b *Browser) windowWhere(wanted func(*window) bool) *window {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, w := range b.windows {
		if wanted(w) {
			return w
		}
	}
	return nil
}

// Close ends the program and removes its profile.
func (b *Browser) Close() { b.stop() }

// send runs a command whose result is not needed.
func send[P, R any](ctx context.Context, to cdp.Session, command cdp.Command[P, R], params P) error {
	_, err := cdp.Call(ctx, to, command, params)
	return err
}
