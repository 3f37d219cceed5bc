package hooks

import (
	"context"
	"errors"
	"unicode/utf8"

	"github.com/blastradius/blastradius/internal/ledger"
	"github.com/blastradius/blastradius/pipeline/agent"
	"github.com/blastradius/blastradius/pipeline/session"
)

// begin starts the agent's memory afresh after a compaction, and a new session with a fresh index.
func (c *call) begin(ctx context.Context) (answer, error) {
	if c.moment == compaction {
		return answer{}, c.conversation.Reset()
	}
	said, err := c.refreshed(ctx, func(*agent.Visit) (answer, error) { return answer{}, nil })
	return said, errors.Join(err, c.env.Home.Ledger().Prune(c.env.Now), c.env.Guard(c.uses).ExpireSaves())
}

func (c *call) refreshed(ctx context.Context, then func(*agent.Visit) (answer, error)) (answer, error) {
	return c.withIndex(ctx, func(env session.Session) (answer, error) {
		visit, err := agent.VisitFolder(ctx, env.Agent(), c.dir, c.dir)
		if err == nil {
			err = visit.Refresh(ctx)
		}
		if err != nil {
			return answer{}, err
		}
		return then(visit)
	})
}

// capture indexes what the turn changed, and asks the agent to read what the parsers could not resolve.
// It asks only once that is on record, so that it can never ask twice.
func (c *call) capture(ctx context.Context) (answer, error) {
	return c.refreshed(ctx, func(visit *agent.Visit) (answer, error) {
		files := visit.Unresolved()
		if len(files) == 0 || c.continued || !c.env.Config.Capture.Enabled {
			return answer{}, nil
		}
		if err := visit.MarkAsked(ctx); err != nil {
			return answer{}, err
		}
		const mostAsked = 10
		request := agent.CaptureRequest(visit.Top, files, mostAsked)
		return answer{request: request}, visit.Spend(ledger.Capture, "", utf8.RuneCountInString(request), 0)
	})
}
