package verify

import (
	"context"
	"errors"
	"fmt"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
)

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
	missed := miss{reason: "the wording is not one of the plain forms"}
	advice := "\n" + suggestWording(s.text)
	if clauses := parse(s.text, s.Secrets.Expand); clauses != nil {
		err := s.plainly(ctx, clauses)
		if err == nil {
			s.entry.forget()
			return nil
		}
		plainMiss, isMiss := errors.AsType[miss](err)
		if !isMiss {
			return err
		}
		missed, advice = plainMiss, ""
	}
	s.saved = len(s.moves)
	s.entry.skip(s.moves)
	err := s.indirectly(ctx)
	switch {
	case !journey.IsUnavailable(err):
		return err
	case missed.fault && !s.HasModel:
		return missed
	case s.entry.known():
		return fmt.Errorf("the page has changed since this step last passed, so the step needs a model: %w", err)
	default:
		return fmt.Errorf("%s; as written, the step needs a model: %w%s", missed.reason, err, advice)
	}
}
