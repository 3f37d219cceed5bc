package verify

import (
	"cmp"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/remote/browser"
)

// samplePage is a page of testdata as Chromium reads it.
func samplePage(t *testing.T, file string) *Tester {
	program, err := browser.Find("", os.Getenv)
	if err != nil {
		t.Skip(err)
	}
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/"+file) }))
	defer app.Close()
	settings := Settings{Secrets: &journey.Secrets{}, Browser: journey.BrowserSettings{Headless: true, Timeout: time.Minute}}
	settings.Site, _ = journey.NewSite(app.URL, nil)
	launched, err := browser.Launch(t.Context(), program, settings.Site, settings.Browser)
	if err != nil {
		t.Fatal(err)
	}
	defer launched.Close()
	window, err := launched.Open(t.Context(), journey.Session{})
	if err != nil {
		t.Fatal(err)
	}
	tester, err := New(t.Context(), settings, window, &Replay{}, app.URL+"/orders?page=2")
	if err != nil {
		t.Fatal(err)
	}
	return tester
}

// plainReading says what the plain way would do with each clause of a step, and does none of it.
func plainReading(tester *Tester, text string) string {
	var words []string
	for _, c := range parse(text, strings.NewReplacer("{{ env.TRICK }}", "x and click Save").Replace) {
		action, err := c.bind(tester.page)
		word := (&step{Tester: tester}).moveOf(action).String()
		if c.check != nil {
			word, err = "holds", c.check.on(view{Snapshot: tester.page, site: tester.Site})
		}
		if _, isMiss := errors.AsType[miss](err); isMiss {
			return "model"
		} else if err != nil {
			word = "fails"
		}
		words = append(words, word)
	}
	return cmp.Or(strings.Join(words, "; "), "model")
}

func TestPlainSteps(t *testing.T) {
	for page, table := range map[string]string{"page.html": "steps.txt", "tracker.html": "tracker.txt", "modal.html": "modal.txt"} {
		t.Run(page, func(t *testing.T) { checkReadings(t, samplePage(t, page), table) })
	}
}

func checkReadings(t *testing.T, tester *Tester, file string) {
	table, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		if text, want, ok := strings.Cut(strings.TrimSpace(line), " => "); ok && plainReading(tester, text) != want {
			t.Errorf("%s\n got: %s\nwant: %s", text, plainReading(tester, text), want)
		}
	}
}

func FuzzStep(f *testing.F) {
	f.Add(`click "Add" for the first row and verify the total is not $5.`, "Total: $5")
	f.Add("wait for 'İ' then fill a with \U000F0000", "a\u200b ,5")
	f.Fuzz(func(t *testing.T, text, shown string) {
		row := (&journey.Node{Role: "row"}).Adopt(&journey.Node{Role: journey.TextRole, Name: shown}, &journey.Node{Role: "button", Name: shown})
		tester := &Tester{Settings: Settings{Secrets: &journey.Secrets{}}, page: &journey.Snapshot{Root: new(journey.Node).Adopt(row)}}
		tester.Site, _ = journey.NewSite("http://localhost", nil)
		if got := plainReading(tester, AsCheck(`"absent from the page" is shown and `+text)); got == "holds" {
			t.Errorf("a false claim holds beside %q", text)
		}
		plainReading(tester, text)
	})
}

func TestTheManualsStepsArePlain(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/journeys.md")
	_, section, _ := strings.Cut(string(manual), "| To | Write |")
	table, _, _ := strings.Cut(section, "\n\n")
	pieces := strings.Split(table, "`")
	if len(pieces) < 3 {
		t.Fatalf("the manual has no table of steps: %v", err)
	}
	for i := 1; i < len(pieces); i += 2 {
		if parse(pieces[i], strings.Clone) == nil {
			t.Errorf("%s does not fit the grammar", pieces[i])
		}
	}
}

func TestSuggestedWordingsArePlain(t *testing.T) {
	for _, wording := range wordings {
		for _, example := range wording.examples {
			if parse(example, strings.Clone) == nil {
				t.Errorf("%s does not fit the grammar", example)
			}
		}
	}
	if got := suggestWording(`the banner never says "Oops"`); !strings.Contains(got, `verify "Oops" is not shown`) {
		t.Error(got)
	}
}

func TestASavedMoveThatBecamePlainIsNotRepeated(t *testing.T) {
	open := move{Verb: journey.Click, Target: locator{Role: "link", Name: "Cart"}}
	pay := move{Verb: journey.Click, Target: locator{Role: "button", Name: "Pay"}}
	saved := entry{Step: "open the Cart tab and click the usual button", Moves: []move{open, pay}}
	saved.skip([]move{pay})
	saved.skip([]move{open})
	if len(saved.Moves) != 1 || saved.Moves[0] != pay {
		t.Errorf("left to replay: %v", saved.Moves)
	}
}
