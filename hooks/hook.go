// Package hooks answers a coding agent's hook events. It never uses the network, never grants a permission,
// and never fails: whatever goes wrong, the agent goes on.
package hooks

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/blastradius/blastradius/internal/contain"
	"github.com/blastradius/blastradius/internal/ledger"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline/session"
)

const (
	// Timeout is what hooks are registered with, and deadline the shorter one that they keep.
	Timeout, deadline = 5 * time.Second, 3500 * time.Millisecond
	// lockWait is how long a write waits for the indexer before it is dropped.
	lockWait = 25 * time.Millisecond
	// maxEvent leaves room for the largest file that is read, twice and escaped.
	maxEvent = 256 << 20
)

// Process is what a hook needs of the operating system.
type Process struct {
	Stdin  io.Reader
	Stdout io.Writer
	Getenv func(string) string
	Now    time.Time
	Log    *slog.Logger
}

// answer is what a hook has to say, before a host's spelling. The zero value is silence.
type answer struct {
	// context is for the model.
	context string
	// hold is the reason why the tool must not run without the user's consent.
	hold string
	// request asks an agent that is about to stop for one more turn.
	request string
}

// call is one event, and all that answering it needs.
type call struct {
	event
	host         Host
	env          session.Session
	conversation ledger.Conversation
	// allTouches are the files that the tool, or its command line, uses. They are worked out once.
	allTouches func() []touch
}

// Run answers the event on stdin.
func Run(ctx context.Context, host Host, p Process) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	c, err := contain.Run(ctx, func() (*call, error) { return newCall(host, p) })
	if err != nil {
		p.Log.Debug("the event is not understood", "error", err)
		return
	}
	var said answer
	for _, step := range c.steps() {
		more, err := contain.Run(ctx, func() (answer, error) { return step(ctx) })
		if err != nil {
			p.Log.Debug("a step gave up", "error", err)
		}
		said = said.and(more)
	}
	if reply := c.host.reply(c.event, said); reply != nil {
		encoder := json.NewEncoder(p.Stdout)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(reply) // A host that has stopped listening cannot be told so.
	}
}

func (c *call) steps() []func(context.Context) (answer, error) {
	type steps = []func(context.Context) (answer, error)
	switch c.moment {
	case sessionStart, compaction:
		return steps{c.begin}
	case prompt:
		return steps{c.injectForPrompt}
	case beforeTool:
		return steps{c.guard, c.injectBefore, c.exportsBefore}
	case afterTool:
		return steps{c.noteCreatedFiles, c.injectAfter, c.exportsAfter}
	case stop:
		return steps{c.capture}
	default:
		return nil
	}
}

func newCall(host Host, p Process) (*call, error) {
	in, err := readPayload(p.Stdin)
	if err != nil {
		return nil, err
	}
	if in.CursorVersion != "" {
		host = cursor() // It runs the hooks in Claude Code's settings too.
	}
	env, err := session.New(p.Getenv, p.Now, p.Log)
	if env.Home == "" {
		return nil, err
	}
	if err != nil {
		p.Log.Debug("using the default settings, and storing nothing", "error", err)
	}
	c := &call{event: in.event(), host: host, env: env}
	if host.Name == "codex" && c.command != "" {
		c.dir = codexFolder(in.Transcript, c.toolUse, c.dir)
	}
	c.allTouches = sync.OnceValue(func() []touch {
		if c.command != "" {
			return shellTouches(c.command, c.dir, c.env.UserFolder)
		}
		return c.touches
	})
	c.conversation = c.env.Home.Ledger().Conversation(c.session, c.agent)
	return c, nil
}

// withIndex opens the index only for the events that need it, which most do not.
func (c *call) withIndex(ctx context.Context, work func(session.Session) (answer, error)) (answer, error) {
	db, err := store.OpenWaiting(ctx, c.env.Home.Index(), lockWait)
	if err != nil {
		return answer{}, err
	}
	defer db.Close()
	env, err := c.env.WithIndex(ctx, db)
	if err != nil {
		return answer{}, err
	}
	return work(env)
}

func (a answer) and(more answer) answer {
	return answer{joinLines(a.context, more.context), joinLines(a.hold, more.hold), joinLines(a.request, more.request)}
}

func joinLines(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n" + second
}
