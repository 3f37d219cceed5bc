package browser

import (
	"maps"
	"net/url"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/blastradius/blastradius/internal/journey"
)

const (
	// readPatience is how long a read is waited for: it may be a long poll. Pages and the app's writes get the whole timeout.
	readPatience = 5 * time.Second
	// briefPatience is for a body that may be a stream, and for a navigation that was asked for and may not start.
	briefPatience = time.Second
	popupKey      = "popup"
)

// traffic is what a window's pages are waiting for, and what they have asked.
type traffic struct {
	pending map[string]*request
	// changes counts every start and end, so that a quiet moment can be told from a busy one.
	changes  int
	events   []journey.Event
	observed journey.Observed
	// chooser is the file input that a click last opened.
	chooser cdp.BackendNodeID
}

// request is one thing in progress.
type request struct {
	journey.Event
	owner  *session
	loader cdp.LoaderID
	// from is the page that asked.
	from string
	// until is when it stops being waited for; zero for never.
	until time.Time
}

func newTraffic() traffic {
	return traffic{pending: map[string]*request{}, observed: journey.Observed{}}
}

func (t *traffic) begin(key string, r *request, patience time.Duration) {
	if patience > 0 {
		r.until = time.Now().Add(patience)
	}
	t.pending[key] = r
	t.changes++
}

func (t *traffic) finish(key string) {
	if t.pending[key] != nil {
		delete(t.pending, key)
		t.changes++
	}
}

// busy counts only pages and writes when impatient.
func (t *traffic) busy(impatient bool) bool {
	for _, r := range t.pending {
		if r.until.IsZero() || !impatient && time.Now().Before(r.until) {
			return true
		}
	}
	return false
}

func (t *traffic) slowest() string {
	for _, r := range t.pending {
		if r.until.IsZero() {
			return r.Method + " " + pathOf(r.URL)
		}
	}
	return "the page"
}

// forget drops what a tab or frame that has gone was waiting for.
func (w *window) forget(gone target.ID) {
	maps.DeleteFunc(w.pending, func(_ string, r *request) bool { return r.owner.id == gone })
	w.changes++
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "/"
	}
	return parsed.Path
}

// Events implements journey.Window.
func (w *window) Events() (events []journey.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	events, w.events = w.events, nil
	return events
}

// Observed implements journey.Window.
func (w *window) Observed() journey.Observed {
	w.mu.Lock()
	defer w.mu.Unlock()
	observed := journey.Observed{}
	observed.Merge(w.observed)
	return observed
}
