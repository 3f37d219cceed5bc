package verify

import (
	"cmp"
	"context"
	"errors"

	"github.com/blastradius/blastradius/internal/journey"
)

// judgeTwice looks again after a failed verdict, before anything else may be done, and judges a page that has changed.
func (a *asker) judgeTwice(ctx context.Context) error {
	judged, failure := a.digest(), a.judge(ctx)
	if _, isWrong := errors.AsType[wrong](failure); !isWrong {
		return failure
	}
	if a.page.Dialog && onlyChecks(a.text) && !mentionsDialog().MatchString(a.text) {
		if err := a.perform(ctx, journey.Action{Verb: journey.Accept}); err != nil {
			return err
		}
	}
	patience := a.fallbackPatience()
	if onlyChecks(a.text) {
		patience = a.Browser.Patience
	}
	err := a.await(ctx, patience, func() error {
		if a.digest() == judged {
			return failure
		}
		return nil
	})
	if err != nil {
		return err
	}
	return a.judge(ctx)
}

// judge asks whether the author's own sentence holds. The acting model's words are never shown to it.
func (a *asker) judge(ctx context.Context) error {
	page := a.digest()
	if verdict, ok := a.failed[page]; ok {
		return verdict
	}
	for range a.Retries {
		var answer struct {
			Pass   *bool
			Reason string
		}
		switch err := a.ask(ctx, a.verdictPrompt(), &answer); {
		case errors.Is(err, errUnreadable) || err == nil && answer.Pass == nil:
		case err != nil:
			return err
		case *answer.Pass:
			return nil
		default:
			a.failed[page] = wrong(cmp.Or(answer.Reason, "the model judged that the step does not hold"))
			return a.failed[page]
		}
	}
	return journey.Unavailable("the model gave no verdict")
}
