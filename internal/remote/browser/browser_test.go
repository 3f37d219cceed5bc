package browser

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
)

func TestANodeIsVoidOnceItsPageHasGone(t *testing.T) {
	program, err := Find("", os.Getenv)
	if err != nil {
		t.Skip(err)
	}
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!DOCTYPE html><button>Buy</button>") }))
	defer app.Close()
	site, _ := journey.NewSite(app.URL, nil)
	b, err := Launch(t.Context(), program, site, journey.BrowserSettings{Headless: true, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	w, err := b.Open(t.Context(), journey.Session{})
	if err != nil {
		t.Fatal(err)
	}
	buttonOf := func(path string) journey.Action {
		navigateErr := w.Do(t.Context(), journey.Action{Verb: journey.Navigate, Value: app.URL + path})
		page, err := w.Look(t.Context())
		if err := errors.Join(navigateErr, err); err != nil {
			t.Fatal(err)
		}
		return journey.Action{Verb: journey.Click, Target: page.Root.Children[0]}
	}
	stale, fresh := buttonOf("/first"), buttonOf("/second")
	if staleErr, err := w.Do(t.Context(), stale), w.Do(t.Context(), fresh); err != nil || !errors.Is(staleErr, journey.Unready("the page changed after it was read")) {
		t.Errorf("the old button gave %v, and the new one %v", staleErr, err)
	}
}
