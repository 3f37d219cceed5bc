package journeys

import (
	"context"
	"fmt"
	"sync"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
)

const bytesPerToken = 3

// meter is the one way to the model, for login, steps, verdicts and drafts: it masks, counts and keeps to the budget.
type meter struct {
	// model is nil when there is none.
	model   journey.Model
	budget  journey.Budget
	secrets *journey.Secrets

	mu    sync.Mutex
	spend report.Spend
	// estimated holds a provider that reports no tokens to the budget all the same.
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
	prompt.User = m.secrets.Mask(prompt.User)
	reply, err := m.model.Ask(ctx, prompt)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.spend.Tokens += reply.Tokens; reply.Tokens == 0 {
		m.spend.Uncounted++
		m.estimated += (len(prompt.System) + len(prompt.User) + len(reply.JSON)) / bytesPerToken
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
