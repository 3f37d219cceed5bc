package reporters

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/blastradius/blastradius/internal/remote/browser"
	"github.com/blastradius/blastradius/internal/report"
)

func removalAt(repositories ...string) report.Diff {
	finding := report.Finding{
		Rule: report.RuleBreakingChange, Severity: report.High, Fails: true, At: report.Location{Repository: "acme/network", File: "main.tf", Line: 1},
		Detail: report.Break{Artifact: report.Artifact{Name: "acme/network"}, Kind: "variable-removed", Name: "cidr", Summary: "variable cidr is removed"},
	}
	for i, repository := range repositories {
		finding.Reach = append(finding.Reach, report.Impact{At: report.Location{Repository: repository, File: "main.tf"}, Arrives: []report.Arrival{report.AtBump, report.AtRelease, report.AtMerge}[i%3]})
	}
	return report.Diff{Report: report.Report{Verdict: report.Fail, Findings: []report.Finding{finding}}}
}

const hostileMarkup = `</script></svg><img src=/leak onerror="document.title='ran'">`

// tab is a page that Chromium has open.
type tab struct {
	*testing.T
	ctx      context.Context
	url      string
	requests *atomic.Int64
}

func serveToChromium(t *testing.T, page string) tab {
	program, err := browser.Find("", os.Getenv)
	if err != nil {
		t.Skip(err)
	}
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, page)
	}))
	t.Cleanup(server.Close)
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 2*time.Minute)
	t.Cleanup(stop)
	ctx, stopProgram := chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:],
		[]chromedp.ExecAllocatorOption{chromedp.ExecPath(program), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true)})...)
	t.Cleanup(stopProgram)
	ctx, stopTab := chromedp.NewContext(ctx)
	t.Cleanup(stopTab)
	return tab{t, ctx, server.URL, &requests}
}

// after takes a step, and then wants an expression to have a value.
func (t tab) after(step chromedp.Action[chromedp.Void], expression, want string) {
	t.Helper()
	if err := chromedp.Do(t.ctx, step); err != nil {
		t.Fatal(err)
	}
	if got, err := chromedp.Run(t.ctx, chromedp.Evaluate[string](expression)); got != want || err != nil {
		t.Errorf("%s is %q (%v), want %q", expression, got, err, want)
	}
}

func TestADiffsHTMLInChromium(t *testing.T) {
	repositories := []string{hostileMarkup}
	for i := range 500 {
		repositories = append(repositories, fmt.Sprint("acme/service-", i))
	}
	page := serveToChromium(t, render(t, "html", removalAt(repositories...), Options{}))
	const shown = `[...document.querySelectorAll("tbody tr:not([hidden])")]`
	header := func(name string) chromedp.Action[chromedp.Void] {
		return chromedp.Click(fmt.Sprintf("//th/button[.=%q]", name))
	}
	page.after(chromedp.Navigate(page.url), `document.body.firstElementChild.textContent.slice(0, 36)`, "FAIL: 1 change breaks 501 call sites")
	page.after(header("Arrives"), shown+`[0].textContent.includes("merge") + " " + document.images.length + " " + (document.querySelectorAll("svg rect").length < 40)`, "true 0 true")
	page.after(header("Arrives"), `String(`+shown+`[0].textContent.includes("bump"))`, "true")
	page.after(chromedp.SendKeys(chromedp.CSS("input"), "service-49 merge"), `document.querySelector("output").value`, "5 of 501")
	page.after(chromedp.Navigate(page.url), fmt.Sprintf(`document.title.slice(0, 11) + document.querySelector("tbody").textContent.includes(%q)`, hostileMarkup), "blastradiustrue")
	if page.requests.Load() != 2 {
		t.Errorf("two loads of the page made %d requests", page.requests.Load())
	}
}

func TestAdvisoriesInChromium(t *testing.T) {
	page := serveToChromium(t, render(t, "html", organisation(hostileMarkup), Options{}))
	const count = `document.querySelector("#count").value`
	page.after(chromedp.Navigate(page.url), count+` + " " + document.querySelector("#summaries td").textContent`, "43 of 43 acme/service-39")
	page.after(chromedp.Click(`//button[.="@acme/team-0"]`), count, "21 of 43")
	page.after(chromedp.SendKeys(chromedp.CSS("#filters select[name=scope]"), "production"), count, "1 of 43")
	page.after(chromedp.Click(chromedp.CSS("summary")), `document.querySelector("summary").textContent.includes("20 repositories") + ""`, "true")
	page.after(chromedp.WaitVisible(chromedp.CSS("details svg")),
		`document.querySelector("details a").href + " " + document.querySelectorAll("details rect").length`, "https://osv.dev/vulnerability/GHSA-parser 11")
	isText := fmt.Sprintf(`document.querySelector("#packages").textContent.includes(%q) + " " + document.images.length`, hostileMarkup)
	page.after(chromedp.Navigate(page.url), isText+` + " " + document.querySelector(".trend").textContent.slice(0, 15)`, "true 0 Open alerts: 90")
	if page.requests.Load() != 2 {
		t.Errorf("two loads of the page made %d requests", page.requests.Load())
	}
}
