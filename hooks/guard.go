package hooks

import (
	"context"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/contain"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/guard"
	"github.com/blastradius/blastradius/pipeline/session"
	"github.com/blastradius/blastradius/reporters"
)

// guard holds a shell command that would lose something for good.
func (c *call) guard(ctx context.Context) (answer, error) {
	if c.env.Config.Guard.Mode == config.GuardOff {
		return answer{}, nil
	}
	if c.command == "" {
		return answer{}, c.noteNewFiles()
	}
	if c.conversation.Approved(c.toolUse, c.command) {
		return answer{}, nil
	}
	// Each stage stops at its own limit. This one leaves time to answer even if one of them does not.
	const work, grace = 2800 * time.Millisecond, 300 * time.Millisecond
	waiting, cancel := context.WithTimeout(ctx, work+grace)
	defer cancel()
	working, stop := context.WithTimeout(ctx, work)
	defer stop()
	preview, err := contain.Run(waiting, func() (report.Preview, error) {
		return c.env.Guard(c.uses).Preview(working, guard.Request{Line: c.command, Dir: c.dir, PowerShell: c.powerShell, Session: c.session, Imminent: true})
	})
	if preview.Verdict == "" {
		preview = guard.Unmeasured(c.command)
	}
	if !preview.Held() {
		return answer{}, err
	}
	return answer{hold: reporters.Summary(preview)}, err
}

func (c *call) uses(ctx context.Context, artifacts []dep.Artifact) (uses []dep.Use, err error) {
	_, err = c.withIndex(ctx, func(env session.Session) (answer, error) {
		uses, err = env.Store.Uses(ctx, artifacts)
		return answer{}, err
	})
	return uses, err
}

// noteNewFiles remembers what an editing tool creates, so that the conversation may delete it again.
func (c *call) noteNewFiles() error {
	var paths []string
	for _, t := range c.touches {
		if t.writes {
			paths = append(paths, t.path)
		}
	}
	return c.conversation.Make(guard.NewPaths(paths), nil, c.env.Now)
}

// noteCreatedFiles remembers what a program that has just run has created, so that the conversation may delete it again.
func (c *call) noteCreatedFiles(context.Context) (answer, error) {
	if c.command == "" {
		return answer{}, nil
	}
	return answer{}, c.env.Guard(c.uses).NoteCreated(c.session, c.command)
}
