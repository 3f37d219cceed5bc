package journeys

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
)

func TestControls(t *testing.T) {
	l := newLab(t, &site{html: map[string]string{"/": `<p id=said></p><script>const say = text => said.textContent = text; onwheel = () => say("scrolled")</script>
		<label>Name <input value=old onkeydown="say('key')"></label> <label>Day <input type=date onchange="say(value)"></label>
		<label>Photo <input type=file onchange="say(files[0].name)"></label>
		<style>#menu:not(:hover) a { display: none }</style><div id=menu><span>Menu</span> <a href="#" onclick="say('chosen')">Item</a></div>
		<p draggable=true>Card</p><p ondragover="return false" ondrop="say('dropped')">Lane</p>
		<div><template shadowrootmode=closed><button onclick="say('shadow')">Inner</button></template></div>
		<button onclick="say(confirm('Sure?') ? 'yes' : 'no')">Remove</button> <button onclick="say(prompt('Who?'))">Ask</button>
		<a href=/tab target=_blank>Terms</a> <button disabled>Pay</button>
		<div style="height: 3000px"></div><button onclick="say('count ' + ++value)" value=0>Far</button>`,
		"/tab": `<h1>Small print</h1>`,
	}})
	l.write("photo.png", "")
	l.write(".env", "")
	l.steps(report.Passed, "",
		`fill Name with new`, `verify the Name field has the value "new"`, `verify "key" is shown`, `clear Name`, `verify Name is empty`,
		`fill Day with 2030-01-02`, `verify "2030-01-02" is shown`, `upload photo.png to Photo`, `verify "photo.png" is shown`,
		`hover over Menu`, `click Item`, `verify "chosen" is shown`, `drag Card onto Lane`, `verify "dropped" is shown`,
		`click Inner`, `verify "shadow" is shown`,
		`click Remove`, `verify the dialog says "Sure?"`, `dismiss the dialog`, `verify "no" is shown`, `click Remove`, `verify "yes" is shown`,
		`click Ask`, `answer the prompt with "Me"`, `verify "Me" is shown`,
		`click Terms`, `verify the heading "Small print" is shown`, `close the tab`,
		`scroll to the bottom`, `verify "scrolled" is shown`, `click Far twice`, `click Far again`, `verify "count 3" is shown`,
		`navigate to /tab`, `go back`, `verify the URL is /`)
	l.steps(report.Failed, "it is disabled", "click Pay")
	l.steps(report.Failed, "not hidden can be uploaded", `upload ".env" to Photo`, "verify the page loads")
	l.steps(report.Failed, "status 404", "navigate to /missing", `verify "Error" is not shown`)
	l.url += "/missing"
	l.steps(report.Failed, "status 404", `verify "Error" is not shown`)
}

func TestAPendingWriteIsAwaited(t *testing.T) {
	release := make(chan struct{})
	app := http.NewServeMux()
	app.Handle("/", &site{html: map[string]string{"/": `<button onclick="fetch('/slow', {method: 'POST'}).then(() => this.after('Refused'))">Send</button>
		<button onclick="fetch('/stuck', {method: 'POST'})">Hang</button>`}})
	app.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(time.Second) })
	app.HandleFunc("/stuck", func(http.ResponseWriter, *http.Request) { <-release })
	l := newLab(t, app)
	defer close(release)
	l.steps(report.Failed, `has the text "Refused"`, "click Send", `verify "Refused" is not shown`)

	l.test("later", "click Hang")
	l.test("then", "verify the page loads")
	result := l.run(Request{Filter: Filter{Tags: []string{"later", "then"}}, Budget: journey.Budget{Duration: 2 * time.Second}})
	_, scored := result.Score()
	if result.Count(report.NotRun) != 2 || result.Incomplete != "the budget of 2s is spent" || scored {
		t.Errorf("%+v", result)
	}
}

func TestTheBrowserStaysOnItsOrigins(t *testing.T) {
	outside, allowed := &site{html: map[string]string{"/frame": "Private words"}}, &site{html: map[string]string{"/": `<button onclick="this.after('Paid')">Pay</button>`}}
	// localhost is another site than 127.0.0.1, so that its frame has a process of its own.
	outsideURL, allowedURL := serve(t, outside), strings.Replace(serve(t, allowed), "127.0.0.1", "localhost", 1)
	own := &site{html: map[string]string{
		"/": fmt.Sprintf(`<a href="%[1]s/link">Link</a> <a href="%[1]s/tab" target=_blank>Tab</a>
			<button onclick="setTimeout(() => location = '%[1]s/script', 100)">Script</button>`, outsideURL),
		"/frames": fmt.Sprintf(`<iframe src="%s/frame"></iframe><iframe title=Bank src="%s"></iframe><img src="/away?to=%[2]s/image">`, outsideURL, allowedURL),
	}}
	l := newLab(t, own)
	l.vars["TOKEN"] = "bearer-0123456789"
	l.config(fmt.Sprintf("allowed_origins: [%s]\nauth: {headers: {Authorization: 'Bearer {{env.TOKEN}}'}}", allowedURL))
	for _, step := range []string{"navigate to " + outsideURL, "navigate to /away?to=" + outsideURL, "navigate to data:text/html,a", "click Link", "click Tab", "click Script"} {
		l.steps(report.Failed, "outside the allowed origins", step, `verify "Script" is not shown`)
	}
	if asked := outside.requests(); len(asked) > 0 {
		t.Errorf("the other origin was asked for %q", asked)
	}
	l.steps(report.Passed, "", "navigate to /frames", `click Pay in the Bank frame`, `verify "Paid" is shown`, `verify "Private words" is not shown`)
	elsewhere := strings.Join(append(outside.requests(), allowed.requests()...), "\n")
	if strings.Contains(elsewhere, "Bearer") || !strings.Contains(elsewhere, "/image") || !slices.Contains(own.requests(), "GET /frames Bearer bearer-0123456789") {
		t.Errorf("the app heard %q, and the others %q", own.requests(), elsewhere)
	}
}

func TestTheTimeoutAppliesToTheLogin(t *testing.T) {
	l := newLab(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/stuck" {
			<-r.Context().Done()
		}
		fmt.Fprint(w, "Open")
	}))
	l.write(".blastradius/config.yaml", "browser: {timeout_ms: 1000}\nauth: {steps: [navigate to /stuck]}")
	l.test("a", "verify the page loads")
	l.wantError("gave no answer in 1s (browser.timeout_ms)")
}

func TestTestsAtOnceKeepTheirOrderAndPictures(t *testing.T) {
	l := newLab(t, catalogue())
	const fails = "steps: ['verify \"Missing\" is shown']\n"
	l.write(".blastradius/tests/a/same.yaml", "summary: slow\nsetup: [wait 500 ms]\n"+fails)
	l.write(".blastradius/tests/b/same.yaml", "summary: quick\n"+fails)
	tests := l.run(Request{Concurrency: 2}).Tests
	if tests[0].Summary != "slow" || tests[0].Steps[0].Text != "wait 500 ms" || tests[0].ScreenshotFile == tests[1].ScreenshotFile || l.read(tests[1].ScreenshotFile) == "" {
		t.Errorf("%s has %q, and %s has %q", tests[0].Summary, tests[0].ScreenshotFile, tests[1].Summary, tests[1].ScreenshotFile)
	}
}
