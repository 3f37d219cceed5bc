package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/fixtures"
)

// hookEvent is a tool call that is about to run. Each has a session of its own, so that nothing is suppressed as a repeat.
type hookEvent struct {
	name, dir, tool, input string
	// says is a part of our answer; empty for silence.
	says   string
	target float64
}

func (e hookEvent) payload(session int) *strings.Reader {
	return strings.NewReader(fmt.Sprintf(`{"hook_event_name": "PreToolUse", "session_id": "%s %d", "cwd": %q, "tool_name": %q, "tool_input": %s}`,
		e.name, session, e.dir, e.tool, e.input))
}

func (g *grader) hookSpeed() error {
	code := filepath.Join(g.scratch, "hooked")
	if err := errors.Join(fixtures.Build(code), fixtures.Change(code)); err != nil {
		return err
	}
	dir := filepath.Join(code, fixtures.Changed()[0])
	g.heading("hook")
	return g.raceHooks(g.home("hooked"),
		hookEvent{"a harmless command", dir, "Bash", `{"command": "git status && go test ./... | tail"}`, "", 10},
		hookEvent{"a file that is no manifest", dir, "Read", `{"file_path": "main.go"}`, "", 10},
		hookEvent{"a destructive command, measured and saved", dir, "Bash", `{"command": "git reset --hard"}`, `"ask"`, 3},
	)
}

func (g *grader) injectSpeed(home, dir string) error {
	return g.raceHooks(home,
		hookEvent{"hook: reading package.json, at 10,000", dir, "Read", `{"file_path": "package.json"}`, "other repos", 6},
		hookEvent{"hook: editing a Dockerfile, at 10,000", dir, "Write", `{"file_path": "Dockerfile", "content": "FROM node:26"}`, "left behind", 6},
	)
}

// raceHooks gives the peer a harmless command each time, since it reads no manifest and measures nothing.
func (g *grader) raceHooks(home string, events ...hookEvent) error {
	const name = "cc-safety-net"
	session := 0
	for _, event := range events {
		ours := func() *exec.Cmd {
			cmd := g.command(home, "hook")
			session++
			cmd.Stdin = event.payload(session)
			return cmd
		}
		if out, err := ours().Output(); err != nil || !strings.Contains(string(out), event.says) || event.says == "" && len(out) > 0 {
			return errors.Join(err, fmt.Errorf("%s: the hook answered %q", event.name, out))
		}
		timed, err := measure(3*ourRuns, ours)
		if err != nil {
			return err
		}
		if !(peer{name: name}).installed() {
			g.alone(event.name, timed, name)
			continue
		}
		theirs, err := measure(ourRuns, func() *exec.Cmd {
			cmd := exec.Command(name, "hook", "--coding-cli")
			cmd.Dir, cmd.Env = event.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + g.scratch}
			cmd.Stdin = hookEvent{dir: event.dir, tool: "Bash", input: `{"command": "git status"}`}.payload(0)
			return cmd
		})
		if err != nil {
			return err
		}
		g.race(event.name, timed, name, theirs, event.target)
	}
	return nil
}
