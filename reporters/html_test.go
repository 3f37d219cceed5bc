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

func TestTheHTMLReportInChromium(t *testing.T) {
	program, err := browser.Find("", os.Getenv)
	if err != nil {
		t.Skip(err)
	}
	const hostile = `</script></svg><img src=/leak onerror="document.title='ran'">`
	repositories := []string{hostile}
	for i := range 500 {
		repositories = append(repositories, fmt.Sprint("acme/service-", i))
	}
	page := render(t, "html", removalAt(repositories...), Options{})
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, page)
	}))
	defer server.Close()
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	ctx, stopProgram := chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:],
		[]chromedp.ExecAllocatorOption{chromedp.ExecPath(program), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true)})...)
	defer stopProgram()
	ctx, stopTab := chromedp.NewContext(ctx)
	defer stopTab()

	after := func(step chromedp.Action[chromedp.Void], expression, want string) {
		t.Helper()
		if err := chromedp.Do(ctx, step); err != nil {
			t.Fatal(err)
		}
		if got, err := chromedp.Run(ctx, chromedp.Evaluate[string](expression)); got != want || err != nil {
			t.Errorf("%s is %q (%v), want %q", expression, got, err, want)
		}
	}
	const shown = `[...document.querySelectorAll("tbody tr:not([hidden])")]`
	header := func(name string) chromedp.Action[chromedp.Void] {
		return chromedp.Click(fmt.Sprintf("//th/button[.=%q]", name))
	}
	after(chromedp.Navigate(server.URL), `document.body.firstElementChild.textContent.slice(0, 36)`, "FAIL: 1 change breaks 501 call sites")
	after(header("Arrives"), shown+`[0].textContent.includes("merge") + " " + document.images.length + " " + (document.querySelectorAll("svg rect").length < 40)`, "true 0 true")
	after(header("Arrives"), `String(`+shown+`[0].textContent.includes("bump"))`, "true")
	after(chromedp.SendKeys(chromedp.CSS("input"), "service-49 merge"), `document.querySelector("output").value`, "5 of 501")
	after(chromedp.Navigate(server.URL), fmt.Sprintf(`document.title.slice(0, 11) + document.querySelector("tbody").textContent.includes(%q)`, hostile), "blastradiustrue")
	if requests.Load() != 2 {
		t.Errorf("two loads of the page made %d requests", requests.Load())
	}
}
