package verify

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
)

// mostActions bounds what a model may do for one step.
const mostActions = 15

// MostCalls is the most that one step can ask of a model.
func MostCalls(retries int) int { return mostActions + 4*retries }

// indirectly takes a step that the grammar could not. However it gets there, it passes only by a verdict on the page.
func (s *step) indirectly(ctx context.Context) error {
	s.way = report.ByReplay
	replayed, err := s.replayMoves(ctx)
	if err != nil {
		return err
	}
	if replayed {
		if err := s.awaitPassedPage(ctx); !mayChange(err) {
			return s.pass(err)
		}
	}
	s.way = report.ByModel
	if s.entry.known() && !replayed {
		s.way = report.ByHealing
	}
	a := &asker{step: s, callsLeft: MostCalls(s.Retries), failed: map[string]wrong{}}
	if onlyChecks(s.text) {
		return s.pass(a.judgeTwice(ctx))
	}
	return s.pass(a.drive(ctx, replayed))
}

// pass saves the step, unless there is an error.
func (s *step) pass(err error) error {
	if err == nil {
		s.errorPage = 0
		s.entry.Moves = slices.Clone(s.moves[s.saved:])
		s.entry.Passed = s.digest()
	}
	return err
}

// digest stands for the step and the whole page, however much of it a prompt has room for.
func (s *step) digest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %t\n%s", s.entry.Step, s.failedRequest, s.outline())))
}

// fallbackPatience is short when a model can take over.
func (s *step) fallbackPatience() time.Duration {
	if s.HasModel {
		return min(glance, s.Browser.Patience)
	}
	return s.Browser.Patience
}

// replayMoves reports whether all of them still fit. Those that did stay done, and are never done again.
func (s *step) replayMoves(ctx context.Context) (bool, error) {
	for _, m := range s.entry.Moves {
		err := s.await(ctx, s.fallbackPatience(), func() error {
			target, targetErr := m.Target.find(s.page.Root, s.Clean)
			to, toErr := m.To.find(s.page.Root, s.Clean)
			if err := errors.Join(targetErr, toErr); err != nil {
				return err
			}
			return s.guarded(ctx, journey.Action{Verb: m.Verb, Target: target, To: to, Value: m.Value})
		})
		if isMistake(err) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	return s.entry.known(), nil
}

func (s *step) awaitPassedPage(ctx context.Context) error {
	return s.await(ctx, s.fallbackPatience(), func() error {
		if s.digest() != s.entry.Passed {
			return wrong("the page differs")
		}
		return nil
	})
}
