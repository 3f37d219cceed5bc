package browser

import (
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
)

func TestAWorkersScriptIsNotWaitedFor(t *testing.T) {
	for loader, want := range map[cdp.LoaderID]bool{"": false, "page": true} {
		w := &window{traffic: newTraffic()}
		w.requested(&session{}, &network.EventRequestWillBeSent{
			RequestID: "1", LoaderID: loader, Type: network.ResourceTypeScript,
			Request: &network.Request{Method: "GET", URL: "http://localhost/worker.js"},
		})
		if got := w.busy(false); got != want {
			t.Errorf("with loader %q, busy is %t", loader, got)
		}
	}
}
