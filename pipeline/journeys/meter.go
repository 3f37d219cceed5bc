package journeys

import (
	"context"
	"fmt"
	"sync"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/diff/draft"
	"github.com/blastradius/blastradius/stages/diff/verify"
)

const bytesPerToken = 3

// meter is the one way to the model, for login, steps, verdicts and drafts: it counts, and keeps to the budget.
type meter struct {
	// model is nil when there is none.
	model  journey.Model
	budget journey.Budget

	mu    sync.Mutex
	spend report.Spend
	// estimated counts tokens against the budget when the provider reports none.
	estimated int
	// refusal is the answer to every further call; nil while the model can be asked.
	refusal error
	// exhausted is true when the budget is the reason.
	exhausted bool
}

// Ask implements journey.Model. An endpoint that fails, after its retries, is not asked again.
func (m *meter) Ask(ctx context.Context, prompt journey.Prompt) (journey.Reply, error) {
	if err := m.reserve(); err != nil {
		return journey.Reply{}, err
	}
	reply, err := m.model.Ask(ctx, prompt)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.spend.Tokens += reply.Tokens
	if reply.Tokens == 0 {
		m.spend.Uncounted++
		m.estimated += (len(prompt.System) + len(prompt.User) + len(reply.JSON)) / bytesPerToken
	}
	// A reply that was cut off or withheld says nothing about the next one.
	if journey.IsUnavailable(err) {
		return reply, err
	}
	if err != nil {
		m.refusal = journey.Unavailable(err.Error())
		return reply, m.refusal
	}
	return reply, nil
}

func (m *meter) reserve() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.refusal != nil:
		return m.refusal
	case m.budget.Calls > 0 && m.spend.Calls >= m.budget.Calls:
		m.refusal = journey.Unavailable("the budget of " + report.Count(m.budget.Calls, "model call", "model calls") + " is spent")
	case m.budget.Tokens > 0 && m.spend.Tokens+m.estimated >= m.budget.Tokens:
		m.refusal = journey.Unavailable(fmt.Sprintf("the budget of %d tokens is spent", m.budget.Tokens))
	default:
		m.spend.Calls++
	}
	m.exhausted = m.refusal != nil
	return m.refusal
}

// ceiling counts every step, as a plain one too may need a model on a page that has changed.
func (j *job) ceiling() int {
	steps := 0
	for _, test := range j.selected {
		steps += len(test.AllSteps())
	}
	if j.needsLogin() {
		// A saved login is verified, and then made anew and verified again.
		steps += len(j.config.Auth.Steps) + 2*len(j.verification())
	}
	calls := steps*verify.MostCalls(j.config.Retries) + len(j.result.Drafts)*draft.MostCalls
	if j.config.Budget.Calls > 0 {
		return min(calls, j.config.Budget.Calls)
	}
	return calls
}
