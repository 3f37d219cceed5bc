package browser

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/cdproto/page"

	"github.com/blastradius/blastradius/internal/journey"
)

var errDialog = errors.New("a dialog opened")

// dialog is an alert, confirm or prompt. It stays open until a step answers it.
type dialog struct {
	session *session
	*page.EventJavascriptDialogOpening
}

func (w *window) openDialog() *dialog {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dialog
}

// snapshot draws the dialog as a page. The handle of a button is the verb that it stands for.
func (d *dialog) snapshot(w *window) (*journey.Snapshot, error) {
	if !w.readable(d.URL) {
		return nil, journey.Outside(d.URL)
	}
	box := &journey.Node{Role: "alertdialog", States: []journey.State{journey.Modal}}
	box.Adopt(&journey.Node{Role: journey.TextRole, Name: cmp.Or(d.Message, "Leave this page?")})
	if d.Type == page.DialogTypePrompt {
		box.Adopt(&journey.Node{Role: "textbox", Name: d.Message, Value: d.DefaultPrompt})
	}
	box.Adopt(&journey.Node{Role: "button", Name: "OK", Handle: journey.Accept})
	if d.Type != page.DialogTypeAlert {
		box.Adopt(&journey.Node{Role: "button", Name: "Cancel", Handle: journey.Dismiss})
	}
	return &journey.Snapshot{URL: d.URL, Dialog: true, Root: new(journey.Node).Adopt(box)}, nil
}

func (w *window) answer(ctx context.Context, d *dialog, action journey.Action) error {
	verb := action.Verb
	if verb == journey.Click {
		verb, _ = action.Target.Handle.(journey.Verb)
	}
	switch verb {
	case journey.Fill:
		d.DefaultPrompt = action.Value
		return nil
	case journey.Accept, journey.Dismiss:
		w.mu.Lock()
		w.dialog = nil
		w.mu.Unlock()
		return send(ctx, d.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{
			Accept: verb == journey.Accept, PromptText: cmp.Or(action.Value, d.DefaultPrompt),
		})
	default:
		return journey.Unready("a dialog is open: accept or dismiss it first")
	}
}
