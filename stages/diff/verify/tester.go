// Package verify takes the steps of a journey in a browser, each in the cheapest way that can: plainly, by replay, or with a model.
package verify

import (
	"context"
	"fmt"
	"net/http"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
)

// Settings are the same for every test of a run.
type Settings struct {
	Site    journey.Site
	Browser journey.BrowserSettings
	Retries int
	Secrets *journey.Secrets
	// Model is never nil: when there is none, it answers with journey.Unavailable.
	Model journey.Model
	// HasModel is false when asking could only give that answer.
	HasModel bool
	// Project is the folder that files may be uploaded from.
	Project string
}

// Tester takes one journey in one window.
type Tester struct {
	Settings
	window journey.Window
	replay *Replay
	// page is as it was after the last action or look.
	page   *journey.Snapshot
	unsent bool
	// errorPage is the status of an error page that the journey is on, until a check shows that it was expected.
	errorPage int
}

// New opens a page, on which the first step starts.
func New(ctx context.Context, settings Settings, window journey.Window, replay *Replay, address string) (*Tester, error) {
	t := &Tester{Settings: settings, window: window, replay: replay}
	if err := window.Do(ctx, journey.Action{Verb: journey.Navigate, Value: address}); err != nil {
		return nil, err
	}
	if err := t.look(ctx); err != nil {
		return nil, err
	}
	// The events of the first load belong to no step.
	window.Events()
	if t.page.Status >= http.StatusBadRequest {
		t.errorPage = t.page.Status
	}
	return t, nil
}

// Page is the page as the last step left it.
func (t *Tester) Page() *journey.Snapshot { return t.page }

// Clean takes the secrets and the hosts out of a text.
func (s Settings) Clean(text string) string { return s.Secrets.Mask(s.Site.Relative(text)) }

// Run takes the steps until one does not pass. Those after it are skipped.
func (t *Tester) Run(ctx context.Context, steps []journey.Step) (results []report.Step) {
	stopped := false
	for i, written := range steps {
		result := report.Step{Text: t.Secrets.Mask(written.Text), Line: written.Line, Outcome: report.Skipped}
		if !stopped {
			s := &step{Tester: t, text: written.Text, way: report.ByGrammar, entry: t.replay.entry(t.Clean(written.Text))}
			err := s.take(ctx)
			if err == nil && i == len(steps)-1 && t.errorPage != 0 {
				err = fmt.Errorf("the page came with status %d, and no check expects that", t.errorPage)
			}
			result.Way, result.Actions, result.Outcome = s.way, s.log, report.Passed
			if err != nil {
				stopped = true
				result.Outcome, result.Reason = OutcomeOf(ctx, err, t.Secrets)
			}
		}
		results = append(results, result)
	}
	return results
}

// OutcomeOf tells a failure of the app from a run that could not go on.
func OutcomeOf(ctx context.Context, err error, secrets *journey.Secrets) (report.Outcome, string) {
	if ctx.Err() != nil {
		return report.NotRun, context.Cause(ctx).Error()
	} else if journey.IsUnavailable(err) {
		return report.NotRun, secrets.Mask(err.Error())
	}
	return report.Failed, secrets.Mask(err.Error())
}

func (t *Tester) look(ctx context.Context) error {
	page, err := t.window.Look(ctx)
	if err == nil {
		t.page = page
	}
	return err
}

func (t *Tester) outline() journey.Outline { return journey.NewOutline(t.page, t.Clean) }
