package journeys

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/remote/browser"
	"github.com/blastradius/blastradius/internal/remote/llm"
	"github.com/blastradius/blastradius/internal/remote/llm/llmtest"
	"github.com/blastradius/blastradius/internal/report"
)

// lab is a project, its app and one browser for all its runs.
type lab struct {
	*testing.T
	dir, url string
	vars     map[string]string
	model    *llmtest.Server
	browser  journey.Browser
}

// kept outlives a run.
type kept struct{ journey.Browser }

func (kept) Close() {}

func newLab(t *testing.T, app http.Handler) *lab {
	t.Helper()
	if _, err := browser.Find("", os.Getenv); err != nil {
		t.Skip(err)
	}
	t.Parallel()
	l := &lab{T: t, dir: t.TempDir(), url: serve(t, app), vars: map[string]string{}}
	l.config("")
	return l
}

func (l *lab) write(name, content string) {
	file := filepath.Join(l.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(content), 0o666)); err != nil {
		l.Fatal(err)
	}
}

func (l *lab) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(l.dir, name))
	return string(content)
}

func (l *lab) config(more string) {
	l.write(".blastradius/config.yaml", "browser: {patience_ms: 200}\n"+more)
}

// test writes a test whose summary and tag are its name.
func (l *lab) test(name string, steps ...string) {
	content := fmt.Sprintf("summary: %s\ntags: [%[1]s]\nsteps: [%s]\n", name, strings.Join(lists.Map(steps, strconv.Quote), ", "))
	l.write(".blastradius/tests/"+name+".yaml", content)
}

func (l *lab) script(script func(llmtest.Question) llmtest.Answer) {
	l.model = llmtest.New(script)
	l.Cleanup(l.model.Close)
	l.vars["ANTHROPIC_API_KEY"], l.vars["BLASTPROOF_LLM_BASE_URL"] = "dummy-key-0123456789", l.model.URL
}

func (l *lab) try(request Request) (report.Journeys, error) {
	request.Dir, request.URL, request.Name, request.Run = l.dir, l.url, "run", request.Run || !request.Plan
	return Run(l.Context(), Env{Log: slog.New(slog.DiscardHandler)}, World{
		Getenv: func(name string) string { return l.vars[name] }, Reach: browser.Reach,
		FindBrowser: func() (string, error) { return browser.Find("", os.Getenv) }, Launch: l.launch,
		Model:    func(endpoint journey.Endpoint) journey.Model { return llm.New(endpoint) },
		Starting: func([]report.Gap) {}, Finished: func(report.Journey) {},
	}, request)
}

func (l *lab) launch(ctx context.Context, program string, site journey.Site, settings journey.BrowserSettings) (journey.Browser, error) {
	if l.browser == nil {
		launched, err := browser.Launch(ctx, program, site, settings)
		if err != nil {
			return nil, err
		}
		l.Cleanup(launched.Close)
		l.browser = kept{launched}
	}
	return l.browser, nil
}

func (l *lab) run(request Request) report.Journeys {
	l.Helper()
	result, err := l.try(request)
	if err != nil {
		l.Fatal(err)
	}
	return result
}

// want runs the test with a tag, and checks how it ends.
func (l *lab) want(tag string, outcome report.Outcome, reason string) report.Journeys {
	l.Helper()
	result := l.run(Request{Filter: Filter{Tags: []string{tag}}})
	test := result.Tests[0]
	if step, _ := test.Stop(); test.Outcome != outcome || !strings.Contains(test.Reason, reason) {
		l.Errorf("%s: %s at %q %q: %s; want %s: %s", tag, test.Outcome, step.Text, step.Actions, test.Reason, outcome, reason)
	}
	if failed := len(result.Failures) > 0; failed == (outcome == report.Passed) {
		l.Errorf("%s: the gate says %q", tag, result.Failures)
	}
	return result
}

// steps writes a test and runs it.
func (l *lab) steps(outcome report.Outcome, reason string, steps ...string) {
	l.Helper()
	l.test("steps", steps...)
	l.want("steps", outcome, reason)
}
