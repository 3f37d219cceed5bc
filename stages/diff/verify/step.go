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
