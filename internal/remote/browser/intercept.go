package browser

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// blankPath is answered here and never by the app. It gives an origin a page through which to reach its storage.
const blankPath = "/.blastradius-blank"

// intercept pauses requests for the whole browser, so that a new tab's first one is seen too.
func (b *Browser) intercept(ctx context.Context, headers bool) error {
	b.mu.Lock()
	b.headersOn = b.headersOn || headers
	patterns := []*fetch.RequestPattern{{URLPattern: "*", ResourceType: network.ResourceTypeDocument}}
	if b.headersOn {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: b.site.Origins[0] + "/*"})
	}
	b.mu.Unlock()
	return send(ctx, b.conn, fetch.Enable, fetch.EnableParams{Patterns: patterns})
}

// admit stops a tab from leaving, and adds the login's headers for the app's origin alone. It is asked again
// at each redirect. Its errors only say that the request has gone meanwhile.
func (b *Browser) admit(paused *fetch.EventRequestPaused) {
	address, w := paused.Request.URL, b.awaitWindow(paused.FrameID)
	proceed := fetch.ContinueRequestParams{RequestID: paused.RequestID}
	switch {
	case paused.ResourceType == network.ResourceTypeDocument && !b.site.Allows(address) && (w == nil || w.refuse(paused.FrameID, address)):
		_ = send(b.root, b.conn, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonAborted})
		return
	case strings.HasSuffix(address, blankPath):
		_ = send(b.root, b.conn, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: paused.RequestID, ResponseCode: http.StatusOK, Body: []byte(`<link rel="icon" href="data:,">`),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
		return
	case w != nil && len(w.headers) > 0 && b.site.Owns(address):
		proceed.Headers = withHeaders(paused.Request.Headers, w.headers)
	}
	_ = send(b.root, b.conn, fetch.ContinueRequest, proceed)
}

// awaitWindow allows for the news of a frame, which comes by another way, to arrive after its first request.
func (b *Browser) awaitWindow(frame cdp.FrameID) *window {
	for range 50 {
		if w := b.windowOf(frame); w != nil || frame == "" {
			return w
		}
		time.Sleep(5 * time.Millisecond)
	}
	return nil
}

func withHeaders(own network.Headers, added map[string]string) (entries []*fetch.HeaderEntry) {
	merged := http.Header{}
	for name, value := range own {
		merged.Set(name, fmt.Sprint(value))
	}
	for name, value := range added {
		merged.Set(name, value)
	}
	for name := range merged {
		entries = append(entries, &fetch.HeaderEntry{Name: name, Value: merged.Get(name)})
	}
	return entries
}
