package browser

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/blastradius/blastradius/internal/journey"
)

// Screenshot implements journey.Window.
func (w *window) Screenshot(ctx context.Context, secret func(string) bool) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*readPatience)
	defer cancel()
	if open := w.openDialog(); open != nil {
		if err := w.answer(ctx, open, journey.Action{Verb: journey.Dismiss}); err != nil {
			return nil, err
		}
	}
	front, err := w.front(ctx)
	if err != nil {
		return nil, err
	}
	// A navigation that hangs would hold back every other command.
	if err := send(ctx, front, page.StopLoading, cdp.Empty{}); err != nil {
		return nil, err
	}
	for _, s := range w.sessions {
		if err := w.blankSecrets(ctx, s, secret); err != nil {
			return nil, err
		}
	}
	shot, err := cdp.Call(ctx, front, page.CaptureScreenshot, page.CaptureScreenshotParams{})
	return shot.Data, err
}

func (w *window) blankSecrets(ctx context.Context, s *session, secret func(string) bool) error {
	if !w.hasFrame(cdp.FrameID(s.id)) {
		return nil
	}
	r, err := w.newReader(ctx, s)
	if err != nil {
		return err
	}
	texts := map[*element]*strings.Builder{}
	for _, e := range slices.SortedFunc(maps.Values(r.layout.elements), func(a, b *element) int { return cmp.Compare(a.order, b.order) }) {
		if block := e.block(); block != nil && e.attributes["type"] != "password" {
			texts[block] = cmp.Or(texts[block], &strings.Builder{})
			texts[block].WriteString(e.text)
		}
	}
	for block, text := range texts {
		if secret(text.String()) || block.isPassword() && text.Len() > 0 {
			if _, err := (handle{r, block}).call(ctx, "blank"); err != nil {
				return err
			}
		}
	}
	return nil
}
