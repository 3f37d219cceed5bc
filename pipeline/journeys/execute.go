package journeys

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/diff/verify"
)

// execution is a job with a browser.
type execution struct {
	*job
	verify.Settings
	browser journey.Browser
	session journey.Session
	// mu guards what follows, and the job's result, while tests run at once.
	mu       sync.Mutex
	observed journey.Observed
	// reported counts the tests that have been passed to World.Finished.
	reported int
}

func (j *job) execute(ctx context.Context) error {
	if limit := j.config.Budget.Duration; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("the budget of %v is spent", limit))
		defer cancel()
	}
	model := &meter{budget: j.config.Budget}
	err := j.withBrowser(ctx, model)
	j.result.Spend = model.spend
	if model.model != nil && model.refusal != nil {
		j.result.Incomplete = j.secrets.Mask(model.refusal.Error())
	}
	if ctx.Err() != nil && (err != nil || j.result.Count(report.NotRun) > 0) {
		j.result.Incomplete = context.Cause(ctx).Error()
	}
	// A budget that runs out during the login cuts the run short, and says nothing against the login.
	if err != nil && (ctx.Err() != nil || model.exhausted) {
		j.abandon(j.result.Incomplete)
		return nil
	}
	return err
}

func (j *job) withBrowser(ctx context.Context, model *meter) error {
	program, err := j.preflight(ctx, model)
	if err != nil {
		return err
	}
	browser, err := j.world.Launch(ctx, program, j.site, j.config.Browser)
	if err != nil {
		return err
	}
	defer browser.Close()
	e := &execution{job: j, Settings: j.settings(model), browser: browser, observed: journey.Observed{}}
	if j.needsLogin() {
		if e.session, err = e.login(ctx); err != nil {
			return fmt.Errorf("the login failed, so nothing was run or scored: %w", err)
		}
	}
	e.runTests(ctx)
	e.plan(ctx)
	e.saveObserved()
	return nil
}

// abandon accounts for work that never started.
func (j *job) abandon(reason string) {
	for i, test := range j.result.Tests {
		if test.Outcome == report.Selected {
			j.result.Tests[i].Outcome, j.result.Tests[i].Reason = report.NotRun, reason
		}
	}
	for i := range j.result.Drafts {
		j.result.Drafts[i].Problem = reason
	}
}

// outset is the session, address and replay that a window starts with.
type outset struct {
	session journey.Session
	address string
	replay  *verify.Replay
	// signsIn is true for the login, whose tokens are hidden as they appear.
	signsIn bool
}

// visit opens a new window, calls use, and records the requests that its pages made.
func (e *execution) visit(ctx context.Context, from outset, use func(journey.Window, *verify.Tester) error) error {
	window, err := e.browser.Open(ctx, from.session)
	if err != nil {
		return err
	}
	defer window.Close()
	if from.signsIn {
		window = tokenWatch{window, e.job}
	}
	tester, err := verify.New(ctx, e.Settings, window, from.replay, from.address)
	if err != nil {
		return err
	}
	err = use(window, tester)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.observed.Merge(window.Observed())
	return err
}

// saveObserved leaves out any path that holds a secret, and the bundles whose names change with every build.
func (e *execution) saveObserved() {
	observed, _ := e.folder.Observed()
	for page, requests := range e.observed {
		for _, request := range requests {
			built := slices.ContainsFunc([]string{"/_next/static/", "/_app/immutable/", "/_nuxt/", "/_astro/", "/node_modules/", "/@", "/__"}, func(part string) bool {
				return strings.HasPrefix(request, part)
			})
			if !built && e.secrets.Mask(page+" "+request) == page+" "+request {
				observed.Add(page, request)
			}
		}
	}
	if len(e.selected) > 0 {
		e.unsaved(journey.ObservedFile, e.folder.WriteJSON(journey.ObservedFile, observed, 0o666))
	}
}

// unsaved warns of a file of the folder that could not be read or written, which costs a later run only time.
func (e *execution) unsaved(name string, err error) {
	if err != nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.warn(report.Gap{At: report.Location{File: e.folder.File(name)}, Reason: err.Error()})
	}
}
