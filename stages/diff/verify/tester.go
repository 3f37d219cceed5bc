// Package verify takes the steps of a journey in a browser, each in the cheapest way that can: plainly, by replay, or with a model.
package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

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
	// errorPage is the status of an error page that a step led to, until a check shows that it was expected.
	errorPage int
}

// New opens a page, on which the first step starts.
func New(ctx context.Context, settings Settings, window journey.Window, replay *Replay, address string) (*Tester, error) {
	t := &Tester{Settings: settings, window: window, replay: replay}
	if err := window.Do(ctx, journey.Action{Verb: journey.Navigate, Value: address}); err != nil {
		return nil, err
	}
	err := t.look(ctx)
	window.Events()
	return t, err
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
			result.Way, result.Actions, result.Outcome, stopped = s.way, s.log, report.Passed, err != nil
			if err != nil {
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

// await tries until the try works, waiting cannot help, or the page has not changed for as long as patience.
func (t *Tester) await(ctx context.Context, patience time.Duration, try func() error) error {
	const interval = 40 * time.Millisecond
	start, changed, seen := time.Now(), time.Now(), ""
	for wait := time.Duration(0); ; wait = min(wait+interval, 5*interval) {
		err := try()
		if !mayChange(err) {
			return err
		}
		if now := t.outline().String(); now != seen {
			seen, changed = now, time.Now()
		}
		// A page with a clock on it never stops changing.
		if t.page.Dialog || wait > 0 && (time.Since(changed) >= patience || time.Since(start) >= min(t.Browser.Timeout, 4*patience)) {
			return err
		}
		if err := errors.Join(sleep(ctx, wait), t.look(ctx)); err != nil {
			return err
		}
	}
}

func mayChange(err error) bool {
	missed, isMiss := errors.AsType[miss](err)
	_, isWrong := errors.AsType[wrong](err)
	_, isUnready := errors.AsType[journey.Unready](err)
	return isMiss && !missed.several || isWrong || isUnready
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

// step is one sentence being taken.
type step struct {
	*Tester
	text  string
	way   report.Way
	entry *entry
	// log is what was done and what came of it, in words that hold no secret.
	log []string
	// moves are the actions so far, of which those from the index saved on came from a replay or a model.
	moves []move
	saved int
	// seen are the outlines from which a model may take a value.
	seen []string
	// failedRequest is true once a page or a write has been answered with an error.
	failedRequest bool
}

func (s *step) take(ctx context.Context) error {
	if err := s.Secrets.Unset(s.text); err != nil {
		return err
	}
	missed := miss{reason: "the step does not fit the plain grammar"}
	if clauses := parse(s.text, s.Secrets.Expand); clauses != nil {
		err := s.plainly(ctx, clauses)
		var isMiss bool
		if missed, isMiss = errors.AsType[miss](err); !isMiss {
			if err == nil {
				s.entry.forget()
			}
			return err
		}
	}
	s.saved = len(s.moves)
	err := s.indirectly(ctx)
	switch {
	case !journey.IsUnavailable(err):
		return err
	case missed.fault && !s.HasModel:
		return missed
	case s.entry.known():
		return fmt.Errorf("the page is not as it was when this step last passed, so it needs a model: %w", err)
	default:
		return fmt.Errorf("%s, so it needs a model: %w", missed.reason, err)
	}
}

// commits reports whether doing an action twice could make two records.
func commits(verb journey.Verb, key string) bool {
	return slices.Contains([]journey.Verb{journey.Click, journey.DoubleClick, journey.Drag, journey.Upload}, verb) ||
		verb == journey.Press && slices.ContainsFunc([]string{"enter", "return", "space", "delete"}, func(name string) bool { return says(key, name) })
}
