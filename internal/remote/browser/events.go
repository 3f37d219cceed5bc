package browser

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/blastradius/blastradius/internal/journey"
)

// hear runs in the loop that reads a session's messages, so it sends nothing.
func (w *window) hear(s *session, event any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		w.requested(s, event)
	case *network.EventResponseReceived:
		w.answered(string(event.RequestID), int(event.Response.Status), event.Type == network.ResourceTypeDocument)
	case *network.EventLoadingFinished:
		w.finish(string(event.RequestID))
	case *network.EventLoadingFailed:
		if r := w.pending[string(event.RequestID)]; r != nil && r.Status == 0 && !event.Canceled {
			w.note(r)
		}
		w.finish(string(event.RequestID))
	case *page.EventJavascriptDialogOpening:
		w.dialog = &dialog{s, event}
		w.interrupt(errDialog)
	case *page.EventJavascriptDialogClosed:
		w.dialog = nil
	case *page.EventFileChooserOpened:
		w.chooser = event.BackendNodeID
	default:
		w.hearFrames(s, event)
	}
}

func (w *window) hearFrames(s *session, event any) {
	owned := &request{owner: s, loader: anyLoader}
	switch event := event.(type) {
	case *page.EventWindowOpen:
		w.begin(popupKey, owned, briefPatience)
	case *page.EventFrameAttached:
		w.frames[event.FrameID] = true
	case *page.EventFrameRequestedNavigation:
		if event.Disposition == page.ClientNavigationDispositionCurrentTab {
			w.begin("frame "+string(event.FrameID), owned, briefPatience)
		}
	case *page.EventFrameStartedLoading:
		w.begin("frame "+string(event.FrameID), owned, readPatience)
	case *page.EventFrameStoppedLoading:
		w.finish("frame " + string(event.FrameID))
	case *page.EventFrameDetached:
		w.finish("frame " + string(event.FrameID))
	case *page.EventNavigatedWithinDocument:
		w.changes++
		if event.FrameID == cdp.FrameID(s.id) {
			s.url = event.URL
		}
	case *page.EventFrameNavigated:
		s.generation++
		if event.Frame.ID == cdp.FrameID(s.id) {
			s.url = event.Frame.URL
			maps.DeleteFunc(w.pending, func(_ string, r *request) bool {
				return r.owner == s && r.loader != anyLoader && r.loader != event.Frame.LoaderID
			})
		}
	}
}

// anyLoader marks what outlives the document that started it.
const anyLoader = "any"

func (w *window) requested(s *session, event *network.EventRequestWillBeSent) {
	key, address := string(event.RequestID), event.Request.URL
	if event.RedirectResponse != nil {
		w.answered(key, int(event.RedirectResponse.Status), true)
	}
	if journey.OriginOf(address) == "" || strings.HasPrefix(address, "blob:") || strings.HasSuffix(address, blankPath) {
		return
	}
	isPage := event.Type == network.ResourceTypeDocument && event.FrameID == cdp.FrameID(s.id)
	r := &request{Event: journey.Event{Method: event.Request.Method, URL: address, Page: isPage}, owner: s, loader: event.LoaderID, from: s.url}
	awaited := []network.ResourceType{
		network.ResourceTypeDocument, network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypeScript, network.ResourceTypeStylesheet,
	}
	// A worker's script has no loader, and the end of its request is reported to the worker, so the page never hears of it.
	isWorker := event.Type == network.ResourceTypeScript && event.LoaderID == ""
	switch {
	case isWorker || !slices.Contains(awaited, event.Type):
		r.until = time.Now()
		w.pending[key] = r
	case isPage || isWrite(r.Method) && w.browser.site.Allows(address):
		w.begin(key, r, 0)
	default:
		w.begin(key, r, readPatience)
	}
}

func isWrite(method string) bool {
	return method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions
}

// answered takes a status. The body of a document is followed through its frame, as its end may be told to another session.
func (w *window) answered(key string, status int, done bool) {
	r := w.pending[key]
	if r == nil {
		return
	}
	r.Status = status
	if r.Page && status/100 != 3 {
		r.owner.status = status
	}
	if soon := time.Now().Add(briefPatience); r.until.IsZero() || r.until.After(soon) {
		r.until = soon
	}
	w.note(r)
	if done {
		w.finish(key)
	}
}

func (w *window) note(r *request) {
	site := w.browser.site
	if r.Page || isWrite(r.Method) && site.Allows(r.URL) {
		w.events = append(w.events, r.Event)
	}
	from := r.from
	if r.Page && !isWrite(r.Method) {
		from = r.URL
	}
	if site.Owns(from) && site.Allows(r.URL) && r.Status != http.StatusNotFound {
		w.observed.Add(journey.Generalise(pathOf(from)), journey.Generalise(pathOf(r.URL)))
	}
}
