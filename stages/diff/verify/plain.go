package verify

import (
	"context"
	"errors"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
)

const (
	// glance is how long to wait for a page before paying for a model instead.
	glance = time.Second
	// holdTime is how long something must stay away to count as absent.
	holdTime = 300 * time.Millisecond
)

func (s *step) plainly(ctx context.Context, clauses []clause) error {
	for _, c := range clauses {
		err := s.clause(ctx, c)
		// A dialog that the step has no word for is accepted, as the click that opened it intended.
		for tries := 0; mayChange(err) && s.page.Dialog && tries < s.Retries && !s.speaksOfDialog(c); tries++ {
			err = s.perform(ctx, journey.Action{Verb: journey.Accept})
			if err == nil {
				err = s.clause(ctx, c)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var mentionsDialog = whole(`.*\b(?:dialog|alert|prompt|confirmation|modal|pop-?up|asked)\b.*`)

func (s *step) speaksOfDialog(c clause) bool {
	return c.check != nil && mentionsDialog().MatchString(newSentence(s.text).text)
}

func (s *step) clause(ctx context.Context, c clause) error {
	start := time.Now()
	err := s.await(ctx, s.Browser.Patience, func() error {
		err := s.attempt(ctx, c)
		// What a replay or a model can take is not waited for in full.
		if missed, ok := errors.AsType[miss](err); ok && !s.page.Dialog && (s.entry.known() || s.HasModel && time.Since(start) > glance) {
			missed.several = true
			return missed
		}
		return err
	})
	switch c.check.(type) {
	case nil, urlCheck, pageCheck:
		// An error page has an address too, so these do not show that it was expected.
	default:
		if err == nil && !c.check.denies() {
			s.errorPage = 0
		}
	}
	return err
}

func (s *step) attempt(ctx context.Context, c clause) error {
	if c.page != "" && isPageNamed(s.page, c.page) {
		return nil
	}
	if c.check == nil {
		action, err := c.bind(s.page)
		if err != nil {
			return err
		}
		return s.perform(ctx, action)
	}
	holds := func() error { return c.check.on(view{s.page, s.Site, s.unsent}) }
	if err := holds(); err != nil || !c.check.denies() {
		return err
	} else if s.page.Dialog && !s.speaksOfDialog(c) {
		return journey.Unready("a dialog hides the page")
	}
	if err := errors.Join(journey.Pause(ctx, holdTime), s.look(ctx)); err != nil {
		return err
	}
	return holds()
}
