package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"github.com/blastradius/blastradius/internal/journey"
)

// upload gives a file to a file input, or to the one that a click on the element opens.
func (h handle) upload(ctx context.Context, kind, file string) error {
	w, chooser := h.window, h.id
	if kind != "file" {
		w.takeChooser()
		if err := h.click(ctx, journey.Click); err != nil {
			return err
		}
		for chooser = w.takeChooser(); chooser == 0; chooser = w.takeChooser() {
			if err := journey.Pause(ctx, 10*time.Millisecond); err != nil {
				return err
			}
		}
	}
	return send(ctx, h.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{file}, BackendNodeID: chooser})
}

func (w *window) takeChooser() (chooser cdp.BackendNodeID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	chooser, w.chooser = w.chooser, 0
	return chooser
}
