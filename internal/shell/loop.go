package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// turn runs a loop's body once, and says whether the loop goes on.
func (s *Shell) turn(body []*syntax.Stmt) bool {
	s.statements(body)
	goesOn := s.flow <= continuing
	if s.flow <= breaking {
		s.flow = onward
	}
	return goesOn
}

// while gives up on a loop that waits for something, which reads no input and need never end.
func (s *Shell) while(c *syntax.WhileClause) Status {
	const mostIdleTurns = 100
	for idle := 0; idle < mostIdleTurns && s.flow == onward; idle++ {
		before := s.In.position()
		status := s.test(c.Cond...)
		if c.Until {
			status = Not(status)
		}
		if status == Failure || !s.turn(c.Do) || status == Maybe {
			break
		}
		if s.In.position() > before {
			idle = 0
		}
	}
	return Success
}

func (s *Shell) forEach(c *syntax.ForClause) Status {
	words, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		return s.count(c.Loop.(*syntax.CStyleLoop), c.Do)
	}
	items, matched := slices.Clone(s.params[1:]), false
	if words.InPos.IsValid() {
		items, matched = s.fields(words.Items...)
	}
	if matched && !s.set[looping] {
		s.set[looping] = true
		defer delete(s.set, looping)
	}
	for _, item := range items {
		s.Setenv(words.Name.Value, item)
		if !s.turn(c.Do) {
			break
		}
	}
	return Success
}

// looping is set, like an option, inside a loop over a pattern's matches.
const looping = "looping over matches"

func (s *Shell) count(loop *syntax.CStyleLoop, body []*syntax.Stmt) Status {
	const mostTurns = 1000
	s.arithmetic(loop.Init)
	for range mostTurns {
		if status := s.arithmetic(loop.Cond); status == Failure || !s.turn(body) || status == Maybe {
			break
		}
		s.arithmetic(loop.Post)
	}
	return Success
}
